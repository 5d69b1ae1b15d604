#include "app/explore/region_figures.h"

#include <algorithm>

namespace slicewise {
namespace {

// Welford's sums keep their digits however large the mean is.
class RunningFigures {
public:
    void add(double value)
    {
        if (std::isnan(value))
            return;
        const double before = value - m_mean;
        m_mean += before / ++m_count;
        m_infinities += std::isinf(value) ? value : 0;
        m_squares += before * (value - m_mean);
        m_least = std::fmin(m_least, value);
        m_most = std::fmax(m_most, value);
    }

    RegionFigures figures() const
    {
        if (m_count == 0)
            return {};
        if (m_infinities != 0)
            return {m_count, m_infinities, NAN, m_least, m_most};
        return {m_count, m_mean, std::sqrt(m_squares / std::max(m_count - 1, 1.0)), m_least,
                m_most};
    }

private:
    double m_count = 0;
    double m_mean = 0;
    double m_squares = 0;
    double m_infinities = 0; // Their sum, which is the mean if there are any.
    double m_least = NAN;
    double m_most = NAN;
};

// The pixels hold that box of the plane.
void addRuns(std::span<const PixelRun> runs, const Plane& pixels, const PixelBox& box,
             std::vector<RunningFigures>& bySample)
{
    const int samples = pixels.shape.samples;
    visitType(pixels.shape.type, [&](auto zero) {
        for (const PixelRun& run : runs) {
            const auto* value = pixels.row<decltype(zero)>(run.y - box.top)
                                + std::ptrdiff_t(run.begin - box.left) * samples;
            for (int i = 0; i < (run.end - run.begin) * samples; ++i)
                bySample[i % samples].add(static_cast<double>(value[i]));
        }
    });
}

// A tiled plane may be far larger than memory, so it is read in bands round the runs.
void addInBands(std::span<const PixelRun> runs, const PlaneSource& source, int plane,
                std::vector<RunningFigures>& bySample, const std::function<bool()>& isToStop)
{
    constexpr int bandHeight = 256;
    while (!runs.empty() && !isToStop()) {
        const auto band =
            runs.first(std::ranges::lower_bound(runs, runs[0].y + bandHeight, {}, &PixelRun::y)
                       - runs.begin());
        const int left = std::ranges::min(band, {}, &PixelRun::begin).begin;
        const int right = std::ranges::max(band, {}, &PixelRun::end).end;
        const PixelBox box{left, band[0].y, right - left, band.back().y - band[0].y + 1};
        const HostStack pixels(shapeOf(box, source.shape(plane)), 1);
        source.readBox(plane, box, pixels[0]);
        addRuns(band, pixels[0], box, bySample);
        runs = runs.subspan(band.size());
    }
}

template <class Add>
void addForEachRegion(const std::vector<DrawnRegion>& regions, const Shape& plane,
                      FiguresOfPlace& figures, Add add)
{
    figures.resize(regions.size());
    for (std::size_t i = 0; i < regions.size(); ++i) {
        std::vector<RunningFigures> bySample(plane.samples);
        add(regions[i].pixelsIn(plane), bySample);
        for (const RunningFigures& sample : bySample)
            figures[i].push_back(sample.figures());
    }
}

} // namespace

void addFiguresOf(const Plane& pixels, const std::vector<DrawnRegion>& regions,
                  FiguresOfPlace& figures)
{
    addForEachRegion(regions, pixels.shape, figures, [&](const auto& runs, auto& bySample) {
        addRuns(runs, pixels, wholeBoxOf(pixels.shape), bySample);
    });
}

FiguresOfPlace measureRegions(const PlaneSource& source, const std::vector<DrawnRegion>& regions,
                              Position at, const std::function<bool()>& isToStop)
{
    const StackInfo& stack = source.info();
    FiguresOfPlace figures(regions.size());
    for (at.c = 0; at.c < stack.axes.c && !isToStop(); ++at.c) {
        const int plane = stack.axes.planeAt(at);
        const Shape shape = source.shape(plane);
        if (stack.isTiled) {
            addForEachRegion(regions, shape, figures, [&](const auto& runs, auto& bySample) {
                addInBands(runs, source, plane, bySample, isToStop);
            });
        } else {
            const HostStack whole(shape, 1);
            source.read(plane, whole[0]);
            addFiguresOf(whole[0], regions, figures);
        }
        for (std::vector<RegionFigures>& ofRegion : figures) // A ragged stack's samples may vary.
            ofRegion.resize(std::size_t(at.c + 1) * stack.shape.samples);
    }
    return figures;
}

} // namespace slicewise
