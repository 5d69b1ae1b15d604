#include "ui/compare/race_plot.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/round_number.h"

namespace slicewise {
namespace {

QString absenceText(const Racer& racer, const QString& whenRecorded)
{
    const bool hasStopped = racer.report().hasFailed || racer.isPaused();
    return racer.recording() ? whenRecorded
           : hasStopped      ? tr("The race is not running.")
                             : tr("Measuring...");
}

TracePlot::Scene sceneOfRace(const Racer& racer)
{
    constexpr int slicesInView = 3;
    const Comparison& comparison = racer.report().comparison;
    TracePlot::Scene scene;
    double slowest = 0;
    for (int i = 0; i < std::ssize(comparison.lanes); ++i) {
        if (const LaneResult& lane = comparison.lanes[i]; lane.trace) {
            scene.lanes.push_back(
                {i, qt(lane.strategy.name), lane.trace, comparison.backend != "cpu"});
            slowest = std::max(slowest, lane.wall.median / comparison.slices);
        }
    }
    scene.length = slowest > 0 ? roundNumberAbove(slicesInView * slowest) : 1;
    scene.notice =
        absenceText(racer, tr("This recording has no plots. compare --save writes them."));
    return scene;
}

} // namespace

RacePlot::RacePlot(const Racer& racer, const char* name, const QString& title)
    : Plot(name, title), m_racer(racer)
{
    connect(&racer, &Racer::reported, this, qOverload<>(&QWidget::update));
}

void RacePlot::drawAbsence(QPainter& painter, const QString& whenRecorded) const
{
    drawNotice(painter, absenceText(m_racer, whenRecorded));
}

TracePlot* followRace(TracePlot* plot, const Racer& racer)
{
    plot->setSource([&racer] { return sceneOfRace(racer); });
    QObject::connect(&racer, &Racer::strategiesChanged, plot, &TracePlot::letGo);
    QObject::connect(&racer, &Racer::reported, plot, &TracePlot::refresh);
    return plot;
}

} // namespace slicewise
