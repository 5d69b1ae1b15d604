#include "app/window/export_queue.h"

#include "app/stream/export_memory.h"

#include <fmt/format.h>

namespace slicewise {
namespace {

using namespace std::chrono_literals;

struct ExportReports {
    std::function<void(const std::string& size)> started;
    std::function<void(const ExportProgress&)> progressed;
    std::function<void(const std::string& notes)> finished;
};

class ExportJob final : public Job {
public:
    ExportJob(Device& device, const ExportOrder& order, ExportReports reports)
        : m_reports(std::move(reports))
    {
        const ExportPlan job =
            planExport(order.stack->input, order.stack->stored, order.recipe, order.destination);
        m_writer = openWriter(job.output);
        m_notes = job.notes;
        m_reports.started(sizeText(job.output));
        m_run.emplace(device, job.source, order.recipe, strategyNamed("fastest"), *m_writer,
                      writerBytesFor(job.output));
    }

    Progress advance() override
    {
        if (!m_run)
            return Progress::Idle;
        if (m_run->advance(5ms)) {
            std::ranges::copy(m_run->findings(), std::back_inserter(m_notes));
            if (const std::string clipping = m_run->clippingText(); !clipping.empty())
                m_notes.push_back(clipping);
            m_run.reset();
            m_writer.reset();
            m_reports.finished(fmt::format("{}", fmt::join(m_notes, " ")));
        } else if (Clock::now() >= m_nextReport) {
            m_reports.progressed(m_run->progress());
            m_nextReport = Clock::now() + 100ms;
        }
        return Progress::Working;
    }

private:
    ExportReports m_reports;
    std::vector<std::string> m_notes;
    std::unique_ptr<PlaneWriter> m_writer;
    std::optional<FileExport> m_run;
    Clock::time_point m_nextReport;
};

} // namespace

void ExportQueue::add(ExportOrder order)
{
    m_orders.push_back(std::move(order));
    if (m_orders.size() > 1)
        return;
    emit busyChanged();
    startFirst();
}

bool ExportQueue::willWrite(const std::string& path) const
{
    return std::ranges::any_of(
        m_orders, [&](const ExportOrder& order) { return order.destination.path == path; });
}

void ExportQueue::cancel()
{
    if (isBusy())
        finishFirst();
}

void ExportQueue::startFirst()
{
    const ExportOrder& order = m_orders.front();
    const QString path = QString::fromStdString(order.destination.path);
    const ExportReports reports{
        m_generation.guard([this, path](const std::string& size) {
            emit started(path, QString::fromStdString(size));
        }),
        m_generation.guard([this](const ExportProgress& progress) { emit progressed(progress); }),
        m_generation.guard([this, path](const std::string& notes) {
            finishFirst();
            if (!notes.empty())
                emit noted(path, QString::fromStdString(notes));
            emit saved(path);
        })};
    m_slot.start({[order, reports](Workbench& bench) {
                      return std::make_unique<ExportJob>(bench.device, order, reports);
                  },
                  m_generation.guardFailure([this](const Failure& failure) {
                      finishFirst();
                      emit failed(failure);
                  }),
                  "The export has stopped, because the GPU has failed."});
}

void ExportQueue::finishFirst()
{
    m_generation.advance();
    m_orders.pop_front();
    if (isBusy())
        return startFirst();
    m_slot.stop();
    emit busyChanged();
}

} // namespace slicewise
