#include "app/formats/arrays/array_source.h"
#include "app/io/selection.h"

#include <algorithm>

namespace slicewise {
namespace {

class FileStore final : public ArrayStore {
public:
    FileStore(FilePointer file, std::uint64_t offset, const ArrayLayout& layout)
        : m_file(std::move(file)),
          m_offset(offset),
          m_sampleBytes(layout.type.bits / 8),
          m_isReversed(!layout.isColumnMajor),
          m_lengths(fastestFirst(layout.axes.lengths)),
          m_strides(stridesOf(m_lengths, true))
    {
    }

    void read(const Slab& slab, std::byte* to) const override
    {
        const Extents start = fastestFirst(slab.start);
        const Extents lengths = fastestFirst(slab.lengths);
        std::size_t outer = 0; // The axes before this one form an unbroken run.
        std::uint64_t runBytes = m_sampleBytes;
        for (bool isWhole = true; isWhole && outer < lengths.size(); ++outer) {
            runBytes *= lengths[outer];
            isWhole = lengths[outer] == m_lengths[outer];
        }
        Window window;
        Extents at(lengths.size());
        for (bool more = true; more; to += runBytes) {
            std::uint64_t sample = 0;
            for (std::size_t axis = 0; axis < at.size(); ++axis)
                sample += (start[axis] + at[axis]) * m_strides[axis];
            more = false;
            for (std::size_t axis = outer; !more && axis < at.size(); ++axis) {
                at[axis] = (at[axis] + 1) % lengths[axis];
                more = at[axis] > 0;
            }
            readRun(m_offset + sample * m_sampleBytes, {to, runBytes}, more, window);
        }
    }

private:
    struct Window {
        std::uint64_t offset = 0;
        std::string bytes;
    };

    // A call to the system for each of many short runs would take longer than reading their gaps.
    void readRun(std::uint64_t offset, std::span<std::byte> run, bool more, Window& window) const
    {
        constexpr std::size_t shortRun = 4096;
        if (offset + run.size() > window.offset + window.bytes.size()) {
            if (!more || run.size() >= shortRun)
                return m_file->read(offset, run);
            window = {offset, m_file->textUpTo(offset, 16 * shortRun)};
            if (window.bytes.size() < run.size())
                m_file->fail("the file is cut off");
        }
        std::memcpy(run.data(), &window.bytes[offset - window.offset], run.size());
    }

    Extents fastestFirst(const Extents& values) const
    {
        return m_isReversed ? Extents(values.rbegin(), values.rend()) : values;
    }

    FilePointer m_file;
    std::uint64_t m_offset;
    std::size_t m_sampleBytes;
    bool m_isReversed;
    Extents m_lengths;
    Extents m_strides;
};

} // namespace

NewSource openFileArray(const char* format, const FilePointer& file, std::uint64_t offset,
                        ArrayLayout layout)
{
    const Extents& lengths = layout.axes.lengths;
    const Extents strides = stridesOf(lengths, layout.isColumnMajor);
    const std::vector<std::size_t> planeAxes = planeAxesOf(layout);
    std::uint64_t planeSamples = 1;
    std::uint64_t widestInPlane = 0;
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
        if (std::ranges::count(planeAxes, axis) == 0 && lengths[axis] > 1) {
            planeSamples *= lengths[axis];
            widestInPlane = std::max(widestInPlane, strides[axis]);
        }
    }
    bool isPlaneByPlane = true; // One whole plane after another, in the order they are counted.
    std::uint64_t expected = planeSamples;
    layout.chunk.assign(lengths.size(), 1);
    for (const std::size_t axis : planeAxes) {
        if (strides[axis] < widestInPlane)
            layout.chunk[axis] = lengths[axis];
        isPlaneByPlane = isPlaneByPlane && (lengths[axis] == 1 || strides[axis] == expected);
        expected *= lengths[axis];
    }

    NewSource source =
        openArray(format, file, layout, std::make_unique<FileStore>(file, offset, layout));
    source->info().isSerial = source->info().isSerial || file->isCompressed();
    const std::uint64_t planeBytes = planeSamples * (layout.type.bits / 8);
    const std::uint64_t promised = source->info().planes;
    constexpr std::uint64_t largestFile = std::uint64_t(1) << 62;
    if (offset > largestFile || promised > largestFile / planeBytes)
        file->fail("the file is cut off or damaged: its header claims more than a file can hold");
    file->requireRoomFor(static_cast<double>(planeBytes),
                         file->isCompressed() ? bestDeflateRatio : 1);
    const std::uint64_t length = file->lengthUpTo(offset + promised * planeBytes);
    const std::uint64_t held = (length - std::min(length, offset)) / planeBytes;
    if (held == 0 || (held < promised && !isPlaneByPlane))
        file->fail("the file is cut off");
    return keepWholePlanes(source, held, file->path());
}

} // namespace slicewise
