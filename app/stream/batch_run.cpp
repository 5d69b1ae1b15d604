#include "app/stream/batch_run.h"

#include "app/io/output_file.h"
#include "app/stream/file_arrays.h"
#include "app/stream/idle_steps.h"
#include "gpu/lab/units.h"

#include <fmt/core.h>

namespace slicewise {

std::string BatchProgress::text() const
{
    return fmt::format("File {} of {}{}", countText(std::min(done() + 1, files)), countText(files),
                       ofFile.planes > 0 ? ". " + ofFile.text() : "");
}

std::string BatchProgress::summary() const
{
    return fmt::format("{} written, {} already there, {} failed", countText(counts[0]),
                       countText(counts[1]), countText(counts[2]));
}

BatchRun::BatchRun(std::function<Device&()> device, std::vector<BatchItem> items, Recipe recipe,
                   Strategy strategy, Destination destination)
    : m_openDevice(std::move(device)),
      m_items(std::move(items)),
      m_recipe(std::move(recipe)),
      m_strategy(std::move(strategy)),
      m_destination(std::move(destination)),
      m_progress{.files = static_cast<int>(m_items.size())}
{
    prepareAhead(0);
}

std::optional<BatchOutcome> BatchRun::advance(std::chrono::milliseconds length)
{
    std::optional<BatchOutcome> outcome;
    try {
        outcome = work(length);
    } catch (const DeviceLost&) {
        throw;
    } catch (const DeviceUnavailable&) {
        throw;
    } catch (const std::exception& error) {
        outcome = {BatchOutcome::Kind::Failed, m_items[m_progress.done()], messageOf(error)};
    }
    if (!outcome)
        return std::nullopt;
    const bool hasRun = m_writer != nullptr;
    m_run.reset();
    m_writer.reset();
    m_current.reset();
    if (m_device && hasRun)
        outcome->kind == BatchOutcome::Kind::Failed ? m_device->freeAll() : m_device->recycle();
    ++m_progress.counts[static_cast<int>(outcome->kind)];
    m_progress.ofFile = {};
    return outcome;
}

std::optional<BatchOutcome> BatchRun::work(std::chrono::milliseconds length)
{
    const BatchItem& item = m_items[m_progress.done()];
    if (!m_run) {
        if (m_next.wait_for(length) != std::future_status::ready)
            return std::nullopt;
        auto ready = std::move(m_next);
        prepareAhead(m_progress.done() + 1);
        m_current = ready.get();
        if (m_current->isThere)
            return {{BatchOutcome::Kind::Skipped, item, {}}};
        start();
    }
    const bool isWritten = m_run->advance(length);
    m_progress.ofFile = m_run->progress();
    if (!isWritten)
        return std::nullopt;
    BatchOutcome outcome{BatchOutcome::Kind::Written, item, planesText(m_current->job.output.stack),
                         m_current->warnings, m_run->findings()};
    std::ranges::copy(m_current->job.notes, std::back_inserter(outcome.notes));
    if (const std::string clipping = m_run->clippingText(); !clipping.empty())
        outcome.warnings.push_back(clipping);
    return outcome;
}

void BatchRun::start()
{
    const ExportPlan& job = m_current.value().job;
    makeFolderFor(job.output.path);
    m_writer = openWriter(job.output);
    if (!m_device)
        m_device.emplace(m_openDevice());
    // Buffers for other planes would only be in the way.
    if (!(std::exchange(m_lastShape, job.source->info().shape) == job.source->info().shape))
        m_device->freeAll();
    m_run.emplace(*m_device, job, m_strategy, *m_writer);
}

void BatchRun::prepareAhead(std::size_t index)
{
    if (index < m_items.size())
        m_next = std::async(std::launch::async, [this, index] { return prepare(m_items[index]); });
}

BatchRun::Prepared BatchRun::prepare(const BatchItem& item) const
{
    const Input input = item.corrections ? item.corrections->appliedTo(item.input) : item.input;
    const SourcePointer source = openSource(input);
    const Recipe recipe = withArraysOpened(m_recipe, source);
    Destination destination = m_destination;
    destination.path = item.output;
    destination.isOneOfMany = true;
    Prepared prepared{planExport(input, source, recipe, destination), warningsFor(*source, recipe)};
    if (std::error_code unknown; std::filesystem::exists(item.output, unknown)) {
        prepared.isThere = recordOfOutput(item.output).value_or(OutputRecord()).job
                           == prepared.job.output.stack.record.value().job;
        if (!prepared.isThere && !destination.replaces
            && !std::filesystem::is_empty(item.output, unknown)) {
            failToWrite(item.output,
                        "it exists already, and does not record this recipe and input. "
                        "Add --force to replace it");
        }
    }
    return prepared;
}

} // namespace slicewise
