#include "gpu/lab/lane_picture.h"

#include <algorithm>
#include <cmath>

namespace slicewise {

void LanePicture::show(Sink& sink)
{
    int begin = slice();
    if (m_reduces) {
        const bool sameLap = m_shown >= 0 && m_shown / m_slices.count == lap();
        begin = sameLap ? static_cast<int>(m_shown % m_slices.count) + 1 : 0;
        if (!sameLap)
            m_pipeline.restart();
    }
    for (int i = begin; i <= slice(); ++i)
        m_pipeline.push(m_slices.part(i, 1), sink);
    m_pipeline.finish(sink);
    m_pipeline.drain();
    m_shown = step();
}

double slowdownFor(double fastestSecondsPerSlice, int laneCount)
{
    constexpr double slicesPerSecond = 30;
    // Pictures take device time too. This floor leaves at least half of it for measuring.
    const double exact = std::max(1 / (slicesPerSecond * fastestSecondsPerSlice), 2.0 * laneCount);
    const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(exact)) - 1));
    return std::round(exact / unit) * unit;
}

} // namespace slicewise
