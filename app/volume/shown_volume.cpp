#include "app/volume/shown_volume.h"

#include "app/stream/volume_order.h"

#include <utility>

namespace slicewise {
namespace {

using namespace std::chrono_literals;

// A card may have other users, and a processor would take too long over more.
std::size_t budgetOf(const Device& device)
{
    const std::size_t most = device.capabilities().place == Place::Device ? 4ULL << 30 : 512 << 20;
    return std::min(device.freeBytes() / 3, most);
}

// Halfway between the means of the two sides that it makes (Ridler and Calvard).
double separatingLevel(const Levels& levels)
{
    double level = (levels.limits.low + levels.limits.high) / 2;
    for (int round = 0; round < 32 && !levels.counts.empty(); ++round) {
        std::array<double, 2> sums{};
        std::array<double, 2> counts{};
        for (int slot = 1; slot <= levels.bins.count; ++slot) {
            const double value = levels.bins.edge(slot - 0.5);
            sums[value > level] += levels.counts[slot] * value;
            counts[value > level] += levels.counts[slot];
        }
        if (counts[0] > 0 && counts[1] > 0)
            level = (sums[0] / counts[0] + sums[1] / counts[1]) / 2;
    }
    return level;
}

Vector3f lightOf(unsigned colour)
{
    return Vector3f{float(colour >> 16), float(colour >> 8 & 0xFF), float(colour & 0xFF)}
           * (1.0F / 255);
}

} // namespace

ShownVolume::ShownVolume(Device& device, const OpenStack& stack)
    : m_device(device), m_stack(stack), m_analyst(device), m_budget(budgetOf(device))
{
}

void ShownVolume::follow(const Recipe& recipe, const VolumeState& state)
{
    Recipe wanted = recipe;
    wanted.volumes = volumesOf(*m_stack.source, recipe);
    if (!wanted.volumes->flaw.empty())
        throw UsageError("The Volume view needs volumes, and " + wanted.volumes->flaw);
    const bool isNewRecipe = wanted != m_recipe;
    const VolumeLayout whole =
        isNewRecipe ? VolumeLayout::of(m_stack.source->info(), wanted) : m_whole;
    const int frame = std::min(state.frame, whole.axes.t - 1);
    const std::vector<int> shown = state.shownChannels(whole.channels());
    m_isBehind = isNewRecipe || frame != m_frame || shown != m_shown;
    if (!m_isBehind || (!isDone() && Clock::now() < m_started + 150ms))
        return;

    if (isNewRecipe || shown != m_shown)
        m_hasSettledLooks = false;
    m_recipe = std::move(wanted);
    m_whole = whole;
    m_frame = frame;
    m_shown = shown;
    m_isBehind = false;
    withinMemory([this] { start(); });
}

void ShownVolume::start()
{
    const auto isHidden = [this](const auto& entry) {
        return std::ranges::count(m_shown, entry.first) == 0;
    };
    std::erase_if(m_volumes, isHidden);
    std::erase_if(m_reports, isHidden);
    const std::size_t each = m_budget / std::max<std::size_t>(m_shown.size(), 1);
    const Binning before = std::exchange(m_layout, m_whole.fittedInto(each)).bin;
    if (!(before == m_layout.bin)) // All must let go of their voxels before any takes more.
        m_volumes.clear();
    for (const int index : m_shown) {
        m_volumes.try_emplace(index, m_device, m_stack, index)
            .first->second.start(*m_recipe, m_layout, m_frame, each);
    }
    m_started = Clock::now();
}

// What has been counted on may have gone to another program, or to the recipe's own buffers.
void ShownVolume::withinMemory(const std::function<void()>& work)
{
    constexpr std::size_t leastBudget = 1 << 20;
    for (bool isFirstTry = true;; isFirstTry = false) {
        try {
            return isFirstTry ? work() : start();
        } catch (const OutOfMemory&) {
            m_volumes.clear();
            if (m_budget /= 2; m_budget < leastBudget)
                throw;
        }
    }
}

// The channels keep abreast, since a picture shows only the slices that all have.
void ShownVolume::advance()
{
    withinMemory([this] {
        for (const auto deadline = Clock::now() + 5ms; !isDone() && Clock::now() < deadline;) {
            for (auto& [key, volume] : m_volumes) {
                if (!volume.isDone())
                    volume.advance();
            }
        }
    });
}

bool ShownVolume::isDone() const
{
    return std::ranges::all_of(m_volumes, [](const auto& entry) { return entry.second.isDone(); });
}

double ShownVolume::share() const
{
    return m_volumes.empty() ? 1 : m_volumes.begin()->second.share();
}

void ShownVolume::measure(bool findsLooksAgain)
{
    withinMemory([&] {
        for (auto& [index, volume] : m_volumes) {
            if (volume.filledSlices() == 0)
                continue;
            const bool isNew = !m_reports.contains(index);
            ChannelReport& report = m_reports[index];
            report.levels = std::make_shared<const Levels>(volume.levels(m_analyst));
            if (isNew || findsLooksAgain || !m_hasSettledLooks)
                report.found = {report.levels->limits, separatingLevel(*report.levels)};
        }
    });
    m_hasSettledLooks = m_hasSettledLooks || isDone();
}

Scene ShownVolume::sceneFor(const VolumeState& state) const
{
    const Binning& bin = m_layout.bin;
    Scene scene{state.mode,
                state.camera,
                m_layout.extent(),
                m_layout.size() / Vector3d{double(bin.x), double(bin.y), double(bin.z)},
                state.clipFrom,
                state.clipTo,
                m_layout.voxelDepth(),
                {}};
    for (const auto& [index, volume] : m_volumes) {
        scene.filledSlices = std::min(scene.filledSlices, volume.filledSlices());
        const auto report = m_reports.find(index);
        if (report == m_reports.end())
            continue;
        const VolumeLook look = state.lookOf(index);
        const FoundLook& found = report->second.found;
        scene.channels.push_back(
            {&volume.voxels(), m_layout.shape.type,
             lightOf(state.colourOf(index, m_layout.channels(), m_layout.samples())),
             look.limits ? Range<double>{(*look.limits)[0], (*look.limits)[1]} : found.limits,
             look.surface.value_or(found.surface), look.opacity});
    }
    return scene;
}

} // namespace slicewise
