#include "app/window/export_queue.h"

#include "gpu/lab/units.h"

#include <fmt/format.h>

#include <filesystem>

namespace slicewise {
namespace {

using namespace std::chrono_literals;

struct ExportReports {
    std::function<void(const std::string& size)> started;
    std::function<void(const ExportProgress&)> progressed;
    std::function<void(const BatchProgress&)> batchProgressed;
    std::function<void(const std::string& notes)> finished;
};

class ExportJob final : public Job {
public:
    ExportJob(Device& device, ExportOrder order, ExportReports reports)
        : m_device(device), m_order(std::move(order)), m_reports(std::move(reports))
    {
        startPass();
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
            if (++m_pass < m_order.drawings.size())
                startPass();
            else
                m_reports.finished(fmt::format("{}", fmt::join(m_notes, " ")));
        } else if (Clock::now() >= m_nextReport) {
            m_reports.progressed(m_run->progress());
            m_nextReport = Clock::now() + 100ms;
        }
        return Progress::Working;
    }

private:
    void startPass()
    {
        const OpenStack& stack = *m_order.stack;
        const Drawing* drawing = m_order.drawings.empty() ? nullptr : &m_order.drawings[m_pass];
        ExportPlan job =
            drawing
                ? planPictures(stack.input, stack.source, drawing->recipe, m_order.destination.path)
                : planExport(stack.input, stack.stored, m_order.recipe, m_order.destination);
        m_writer = drawing ? drawing->open(job) : openWriter(job.output);
        m_notes = job.notes;
        m_reports.started(
            drawing ? countText(job.share.value().axes().z * job.share.value().axes().t, "picture")
                    : sizeText(job.output));
        m_run.emplace(m_device, job, strategyNamed("fastest"), *m_writer);
    }

    Device& m_device;
    const ExportOrder m_order;
    std::size_t m_pass = 0;
    ExportReports m_reports;
    std::vector<std::string> m_notes;
    std::unique_ptr<PlaneWriter> m_writer;
    std::optional<FileExport> m_run;
    Clock::time_point m_nextReport;
};

class BatchJob final : public Job {
public:
    BatchJob(Device& device, const ExportOrder& order, ExportReports reports)
        : m_reports(std::move(reports)),
          m_run(
              std::in_place, [&device]() -> Device& { return device; }, order.batch,
              withoutIdleSteps(order.recipe), strategyNamed("fastest"), order.destination)
    {
        m_reports.started(countText(order.batch.size(), "file"));
    }

    Progress advance() override
    {
        if (!m_run)
            return Progress::Idle;
        if (m_run->isDone()) {
            const std::string summary = m_run->progress().summary();
            m_run.reset();
            m_reports.finished(fmt::format("{}.{}", summary, fmt::join(m_lines, "")));
        } else if (const auto outcome = m_run->advance(5ms)) {
            note(*outcome);
        } else if (Clock::now() >= m_nextReport) {
            m_reports.batchProgressed(m_run->progress());
            m_nextReport = Clock::now() + 100ms;
        }
        return Progress::Working;
    }

private:
    // Failures come first, and a few of each fit in the window.
    void note(const BatchOutcome& outcome)
    {
        constexpr std::size_t mostLines = 12;
        const std::string name = std::filesystem::path(outcome.item.input.paths[0]).filename();
        if (outcome.kind == BatchOutcome::Kind::Failed) {
            m_lines.insert(m_lines.begin()
                               + std::min<std::ptrdiff_t>(m_failed++, std::ssize(m_lines)),
                           fmt::format("\n{}: {}", name, outcome.text));
        }
        for (const std::string& warning : outcome.warnings)
            m_lines.push_back(fmt::format("\n{}: {}", name, warning));
        if (m_lines.size() > mostLines) {
            m_lines.resize(mostLines);
            m_lines.back() = "\nThere is more. slicewise process lists it all.";
        }
    }

    ExportReports m_reports;
    std::optional<BatchRun> m_run;
    std::vector<std::string> m_lines;
    int m_failed = 0;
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
        m_generation.guard(
            [this](const BatchProgress& progress) { emit batchProgressed(progress); }),
        m_generation.guard([this, path](const std::string& notes) {
            finishFirst();
            if (!notes.empty())
                emit noted(path, QString::fromStdString(notes));
            emit saved(path);
        })};
    m_slot.start({[order, reports](Workbench& bench) -> std::unique_ptr<Job> {
                      if (!order.batch.empty())
                          return std::make_unique<BatchJob>(bench.device, order, reports);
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
