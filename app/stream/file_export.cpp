#include "app/stream/file_export.h"

#include "app/io/selection.h"
#include "app/stream/export_memory.h"
#include "gpu/lab/units.h"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <utility>

namespace slicewise {
namespace {

std::set<std::string> typesThatMayLose(const Recipe& recipe, const Shape& input)
{
    std::set<std::string> types;
    const std::vector<Stage> stages = plan(recipe, input).allStages();
    const auto traitsAt = [&](std::size_t i) { return recipe.steps[stages[i].step].traits(); };
    for (std::size_t i = 0; i < stages.size(); ++i) {
        // A blend of neighbours fits the type that they had, unless it is mapped onto another
        // range.
        const bool roundsBlend = i > 0 && traitsAt(i - 1).effect == Effect::Blends
                                 && traitsAt(i - 1).reduction == Reduction::None
                                 && stages[i - 1].in.type == stages[i].out.type
                                 && traitsAt(i).isProportional;
        if (traitsAt(i).mayLoseValues && !roundsBlend)
            types.insert(pixelTypeNames.nameOf(stages[i].out.type));
    }
    return types;
}

} // namespace

std::string ExportProgress::text() const
{
    std::string text = fmt::format("Slice {} of {}", countText(done), countText(planes));
    if (isInPrepass)
        return text + ", in a first pass over the whole stack";
    if (constexpr double settling = 0.5; done == 0 || done == planes || seconds < settling)
        return text;
    const double left = std::ceil(seconds * (planes - done) / done);
    return text
           + (left < 100 ? fmt::format(", about {:.0f} s left", left)
                         : fmt::format(", about {:.0f} min left", left / 60));
}

FileExport::FileExport(Device& device, const SourcePointer& source, const Recipe& recipe,
                       const Strategy& strategy, PlaneWriter& writer, double writerBytes,
                       const std::optional<Share>& share)
    : m_device(device),
      m_source(source),
      m_strategy(strategy),
      m_share(share),
      m_prepass(device, source, recipe, strategy),
      m_planes(source->info().planes),
      m_writing(writer)
{
    const int results = planOutput(source, recipe).stack.planes / recipe.levels();
    requireMemoryToExport(device, *source, recipe, strategy, results, writerBytes);
    if (!recipe.hasSteps()) {
        const SourcePointer copied = share ? pickListed(source, share->planes()) : source;
        m_planes = copied->info().planes;
        m_feed.emplace(device, copied, MemoryKind::Pageable);
    } else if (m_prepass.isDone()) {
        startPass();
    }
}

FileExport::FileExport(Device& device, const ExportPlan& job, const Strategy& strategy,
                       PlaneWriter& writer)
    : FileExport(device, job.source, job.recipe, strategy, writer, writerBytesFor(job.output),
                 job.share)
{
}

void FileExport::startPass()
{
    const Recipe& recipe = m_prepass.recipe();
    m_results.emplace(m_device, m_writing,
                      plan(recipe, largestShapeOf(*m_source)).output().bytes());
    m_run.emplace(m_device, m_source, recipe, m_strategy, m_share);
    m_planes = m_run->planes();
    m_start = Clock::now();
}

bool FileExport::advance(std::chrono::milliseconds length)
{
    if (!m_prepass.isDone()) {
        m_prepass.advance(length);
        if (m_prepass.isDone())
            startPass();
        return false;
    }
    for (const auto deadline = Clock::now() + length; planesDone() < m_planes;) {
        if (Clock::now() >= deadline)
            return false;
        if (m_run)
            compute(length);
        else
            copy(length);
    }
    if (m_results)
        m_results->flush();
    if (!std::exchange(m_isCommitting, true)) {
        m_lost = m_run ? m_run->lostValues() : LostValues();
        m_writing.addCommit();
    }
    return m_writing.waitUntilLeft(0, length);
}

ExportProgress FileExport::progress() const
{
    if (!m_prepass.isDone())
        return {static_cast<int>(m_prepass.share() * m_planes), m_planes, secondsSince(m_start),
                true};
    return {planesDone(), m_planes, secondsSince(m_start)};
}

std::string FileExport::clippingText() const
{
    std::string losses;
    if (m_lost.clipped > 0)
        losses = "clipped " + countText(m_lost.clipped, "value");
    if (m_lost.nans > 0)
        losses += fmt::format("{}turned {} into 0", losses.empty() ? "" : " and ",
                              countText(m_lost.nans, "NaN"));
    if (losses.empty())
        return {};
    const auto types = typesThatMayLose(m_prepass.recipe(), m_source->info().shape);
    return fmt::format("Converting to {} {}.", fmt::join(types, " and "), losses);
}

void FileExport::compute(std::chrono::milliseconds patience)
{
    if (!m_results->waitForRoom(patience) || m_run->push(*m_results, {}))
        return;
    m_results->flush(); // The writer need not wait for the readers.
    m_run->push(*m_results, patience);
}

// The writer takes the planes straight from where they were read.
void FileExport::copy(std::chrono::milliseconds patience)
{
    if (m_held == OrderedPlanes::mostHeld) {
        if (!m_writing.waitUntilLeft(m_held - 1, patience))
            return;
        m_feed->release();
        --m_held;
    }
    if (const auto planes = m_feed->next(patience)) {
        m_writing.add(*planes);
        m_copied += planes->count;
        ++m_held;
    }
}

} // namespace slicewise
