#include "app/workspace/raw_preview.h"

#include "app/io/convert.h"
#include "app/io/input_file.h"
#include "app/io/stored_type.h"

#include <algorithm>
#include <cmath>

namespace slicewise {
namespace {

constexpr int longestSide = 512;

// Only the rows that are shown are read, since the plane may be huge.
std::vector<double> sampled(const InputFile& file, const RawLayout& layout, int plane, int stride)
{
    const Shape row{layout.width, 1, 1, layout.type};
    const HostStack stored(row, 1);
    const HostStack real({row.width, 1, 1, PixelType::Float64}, 1);
    std::vector<double> values;
    for (int y = 0; y < layout.height; y += stride) {
        file.read(layout.offset + (std::uint64_t(plane) * layout.height + y) * row.bytes(),
                  {stored[0].data, row.bytes()});
        storedTypeOf(layout.type, layout.isBigEndian)
            .decode(stored[0].data, row.width, stored[0].data);
        convertPlane(stored[0], real[0]);
        for (int x = 0; x < layout.width; x += stride)
            values.push_back(real[0].row<double>(0)[x]);
    }
    return values;
}

QImage pictureOf(const InputFile& file, const RawLayout& layout, int plane)
{
    const int stride = divideUp(std::max(layout.width, layout.height), longestSide);
    const std::vector<double> values = sampled(file, layout, plane, stride);
    std::vector<double> sorted = values;
    std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
    std::ranges::sort(sorted);
    const double low = sorted.empty() ? 0 : sorted[sorted.size() / 200];
    const double high = sorted.empty() ? 0 : sorted[sorted.size() - 1 - sorted.size() / 200];
    QImage picture(divideUp(layout.width, stride), divideUp(layout.height, stride),
                   QImage::Format_Grayscale8);
    for (int i = 0; i < std::ssize(values); ++i) {
        const double share = (values[i] - low) / (high - low);
        picture.scanLine(i / picture.width())[i % picture.width()] =
            share > 0 ? static_cast<uchar>(std::lround(255 * std::min(share, 1.0))) : 0;
    }
    return picture;
}

} // namespace

void RawPreview::request(const std::string& path, const RawLayout& layout, int plane)
{
    m_generation.advance();
    m_thread.clear();
    m_thread.start([=, answer = m_generation.guard([this](const QImage& picture, quint64 bytes) {
        emit ready(picture, bytes);
    })] {
        quint64 bytes = 0;
        try {
            const InputFile file(path);
            bytes = file.size();
            answer(pictureOf(file, layout, plane), bytes);
        } catch (const std::exception&) {
            answer(QImage(), bytes);
        }
    });
}

} // namespace slicewise
