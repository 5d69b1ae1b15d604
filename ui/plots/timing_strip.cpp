#include "ui/plots/timing_strip.h"

#include "app/report/figures.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QHBoxLayout>
#include <QLabel>

namespace slicewise {

TimingStrip::TimingStrip(const char* objectName)
{
    nameControl(this, objectName, tr("Timing"),
                tr("What the last picture cost, with the uploads that were made ahead since the "
                   "one before"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    m_settling.setSingleShot(true);

    const auto add = [&](const QString& name, Phase phase,
                         const std::function<double(const FrameCost&)>& seconds) {
        QLabel* label = makeLabel(qPrintable(name + "Time"), "quiet");
        label->setFixedWidth(fontMetrics().horizontalAdvance(name + " 00.0 ms") + 8);
        label->setText(name + " –");
        row->addWidget(makeSwatch([phase] { return phaseColour(phase); }));
        row->addWidget(label);
        connect(&m_settling, &QTimer::timeout, label,
                [=, this] { label->setText(name + " " + qt(durationText(seconds(m_cost)))); });
    };
    for (const Phase phase : {Phase::Allocate, Phase::Upload, Phase::Compute})
        add(qt(phaseNames.nameOf(phase)), phase,
            [phase](const FrameCost& cost) { return cost.phases[phase]; });
    add("display", Phase::Other, &FrameCost::display);

    SteadyLabel* allocations = makeSteadyLabel("allocations", "quiet");
    allocations->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(allocations, 1);
    connect(&m_settling, &QTimer::timeout, allocations, [allocations, this] {
        const QString count = qt(countText(m_cost.allocations, "allocation"));
        allocations->setTexts(
            m_cost.allocations > 0
                ? tr("%1 for this picture").arg(count)
                : tr("%1 without an allocation")
                      .arg(qt(countText(m_cost.framesWithoutAllocation, "picture"))),
            count);
    });
}

void TimingStrip::showCost(const FrameCost& cost)
{
    m_cost = cost;
    if (!m_settling.isActive()) // The first figures come at once.
        m_settling.start(cost.framesWithoutAllocation > 1 ? 250 : 50);
}

} // namespace slicewise
