#include "app/explore/result_regions.h"

#include "app/explore/layer.h"
#include "app/stream/file_export.h"
#include "app/stream/volume_order.h"

#include <utility>

namespace slicewise {
namespace {

class MeasuringJob final : public Job, private PlaneWriter {
public:
    MeasuringJob(Device& device, ExportPlan plan, std::vector<DrawnRegion> regions,
                 std::vector<Share> shares, MeasuredResult::Take take)
        : m_device(device),
          m_plan(std::move(plan)),
          m_regions(std::move(regions)),
          m_shares(std::move(shares)),
          m_take(std::move(take))
    {
        std::erase_if(m_shares, [](const Share& share) { return share.isEmpty(); });
    }

    Progress advance() override
    {
        if (!m_run && m_shares.empty())
            return Progress::Idle;
        if (!m_run)
            startNextShare();
        if (m_run->advance(std::chrono::milliseconds(5)))
            m_run.reset();
        return Progress::Working;
    }

private:
    void startNextShare()
    {
        m_share = m_shares.front();
        m_shares.erase(m_shares.begin());
        m_taken = 0;
        m_run.emplace(m_device, m_plan.source, m_plan.recipe, strategyNamed("fastest"),
                      static_cast<PlaneWriter&>(*this), 0, m_share);
    }

    void write(const Batch& planes) override
    {
        for (int i = 0; i < planes.count; ++i) {
            const Position at = m_share.positionOf(m_taken++);
            addFiguresOf(planes[i], m_regions, m_figures);
            if (at.c + 1 == m_share.whole.c)
                m_take(at, std::exchange(m_figures, {}));
        }
    }

    void commit() override { }

    Device& m_device;
    ExportPlan m_plan;
    std::vector<DrawnRegion> m_regions;
    std::vector<Share> m_shares;
    MeasuredResult::Take m_take;
    Share m_share;
    int m_taken = 0;
    FiguresOfPlace m_figures;
    std::optional<FileExport> m_run; // Last, because its thread uses the others.
};

} // namespace

MeasuredResult::MeasuredResult(const SourcePointer& source, const Recipe& recipe)
    : m_plan(planResult(source, recipe)),
      m_sourceShape(source->info().shape),
      m_extent(extentOf(withVolumesOf(*source, recipe), m_sourceShape))
{
}

DrawnRegion MeasuredResult::placed(DrawnRegion ofSource) const
{
    // A fraction's rounding must not move an outline across the centre of a pixel.
    const auto along = [](double place, double start, double length, int source, int result) {
        constexpr double grain = 1 << 20;
        return std::round((place / source - start) / length * result * grain) / grain;
    };
    const Shape& result = stack().shape;
    for (QPointF& point : ofSource.points) {
        point = {
            along(point.x(), m_extent.left, m_extent.width, m_sourceShape.width, result.width),
            along(point.y(), m_extent.top, m_extent.height, m_sourceShape.height, result.height)};
    }
    return ofSource;
}

std::unique_ptr<Job> MeasuredResult::makeJob(Device& device,
                                             const std::vector<DrawnRegion>& ofSource,
                                             std::vector<Share> shares, Take take) const
{
    std::vector<DrawnRegion> regions = ofSource;
    for (DrawnRegion& region : regions)
        region = placed(region);
    return std::make_unique<MeasuringJob>(device, m_plan, std::move(regions), std::move(shares),
                                          std::move(take));
}

} // namespace slicewise
