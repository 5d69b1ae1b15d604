#include "app/io/file_sets/folded_parts.h"

#include "app/io/plane_groups.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace slicewise {
namespace {

class FoldedParts final : public PlaneSource {
public:
    FoldedParts(SourcePointer parts, Reduction reduction, Along along)
        : m_parts(std::move(parts)),
          m_reduction(reduction),
          m_groups(m_parts, {Reduction::None, along, along})
    {
        info() = m_parts->info();
        info().axes = m_groups.axes();
        info().planes = m_groups.count();
        info().hasWeights = info().isIrregular = info().isTiled = false;
    }

    // float64 holds every value exactly, and as in a single run, extremes skip NaN.
    void read(int index, const Plane& destination) const override
    {
        const Shape& shape = destination.shape;
        const bool isExtreme = m_reduction == Reduction::Max || m_reduction == Reduction::Min;
        const HostStack part(shape, 1);
        std::vector<double> totals(shape.elements(), isExtreme ? NAN : 0);
        double weights = 0;
        visitType(shape.type, [&](auto zero) {
            using Pixel = decltype(zero);
            for (int place = 0; place < m_groups.sizeOf(index); ++place) {
                const int plane = m_groups.planeIn(index, place);
                const double weight = m_parts->weight(plane);
                m_parts->read(plane, part[0]);
                weights += weight;
                for (const auto* next = part[0].row<Pixel>(0); double& total : totals) {
                    const double value = *next++;
                    total = m_reduction == Reduction::Max   ? std::fmax(total, value)
                            : m_reduction == Reduction::Min ? std::fmin(total, value)
                                                            : total + weight * value;
                }
            }
            const double divisor = m_reduction == Reduction::Mean ? weights : 1;
            for (int y = 0; y < shape.height; ++y) {
                std::ranges::transform(
                    std::span(totals).subspan(std::size_t(y) * shape.rowElements(),
                                              shape.rowElements()),
                    destination.row<Pixel>(y),
                    [&](double total) { return static_cast<Pixel>(total / divisor); });
            }
        });
    }

private:
    SourcePointer m_parts;
    Reduction m_reduction;
    PlaneGroups m_groups;
};

} // namespace

NewSource foldParts(SourcePointer parts, Reduction reduction, Along along)
{
    return std::make_shared<FoldedParts>(std::move(parts), reduction, along);
}

} // namespace slicewise
