#include "app/workspace/exporter.h"

#include "app/workspace/export_memory.h"

namespace slicewise {
namespace {

using namespace std::chrono_literals;

struct ExportReports {
    std::function<void(const std::string& size)> started;
    std::function<void(const ExportProgress&)> progressed;
    std::function<void(const std::string& clipping)> finished;
};

class ExportJob final : public Job {
public:
    ExportJob(Device& device, const ExportOrder& order, ExportReports reports)
        : m_reports(std::move(reports))
    {
        const SourcePointer& source = order.stack->source;
        OutputRequest request = planOutput(source, order.recipe);
        request.path = order.path;
        request.replaces = order.replaces;
        request.deflates = order.deflates;
        refuseToReplaceInput(order.path, order.stack->input, source->info());
        m_writer = openWriter(request);
        m_reports.started(sizeText(request));
        m_run.emplace(device, source, order.recipe, strategyNamed("fastest"), *m_writer,
                      writerBytesFor(request));
    }

    Progress step() override
    {
        if (!m_run)
            return Progress::Idle;
        if (m_run->step(5ms)) {
            const std::string clipping = m_run->clippingText();
            m_run.reset();
            m_writer.reset();
            m_reports.finished(clipping);
        } else if (Clock::now() >= m_nextReport) {
            m_reports.progressed(m_run->progress());
            m_nextReport = Clock::now() + 100ms;
        }
        return Progress::Working;
    }

private:
    ExportReports m_reports;
    std::unique_ptr<PlaneWriter> m_writer;
    std::optional<ExportRun> m_run;
    Clock::time_point m_nextReport;
};

} // namespace

void Exporter::add(ExportOrder order)
{
    m_orders.push_back(std::move(order));
    if (m_orders.size() > 1)
        return;
    emit busyChanged();
    startFirst();
}

void Exporter::cancel()
{
    if (isBusy())
        finishFirst();
}

void Exporter::startFirst()
{
    const ExportOrder& order = m_orders.front();
    const QString path = QString::fromStdString(order.path);
    const ExportReports reports{
        m_generation.guard([this, path](const std::string& size) {
            emit started(path, QString::fromStdString(size));
        }),
        m_generation.guard([this](const ExportProgress& progress) { emit progressed(progress); }),
        m_generation.guard([this, path](const std::string& clipping) {
            finishFirst();
            if (!clipping.empty())
                emit clipped(path, QString::fromStdString(clipping));
            emit saved(path);
        })};
    m_submit({[order, reports](Workbench& bench) {
                  return std::make_unique<ExportJob>(bench.device, order, reports);
              },
              m_generation.guardFailure([this](const Failure& failure) {
                  finishFirst();
                  emit failed(failure);
              })});
}

void Exporter::finishFirst()
{
    m_generation.advance();
    m_orders.pop_front();
    if (isBusy())
        return startFirst();
    m_submit({});
    emit busyChanged();
}

} // namespace slicewise
