#include "app/stream/host_extras.h"

#include "app/io/selection.h"
#include "app/stream/file_arrays.h"

namespace slicewise {

HostExtras::HostExtras(const PlaneSource& input, const Recipe& recipe, std::vector<int> planes,
                       std::size_t mostBytes)
{
    const std::vector<SourcePointer> sources = streamedSourcesOf(recipe, input);
    for (const SourcePointer& source : sources) {
        if (source)
            planes.resize(std::clamp<std::size_t>(mostBytes / source->info().shape.bytes(), 1,
                                                  planes.size()));
    }
    m_count = static_cast<int>(planes.size());
    for (const SourcePointer& source : sources) {
        m_pixels.push_back(source ? readPlanesAlike(*pickListed(source, planes), 0,
                                                    source->info().shape.bytes() * m_count)
                                  : HostStack());
        m_arrays.push_back(m_pixels.back().batch());
    }
    const std::vector<int> indices = sliceIndicesOf(input, recipe);
    for (int i = 0; !indices.empty() && i < m_count; ++i)
        m_slices.push_back(indices[planes[i]]);
}

Extras HostExtras::extras() const
{
    return {.slices = m_slices.empty() ? nullptr : m_slices.data(),
            .arrays = m_arrays.data(),
            .arrayCount = static_cast<int>(m_arrays.size())};
}

} // namespace slicewise
