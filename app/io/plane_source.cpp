#include "app/io/formats.h"

#include "gpu/core/error.h"

#include <algorithm>

namespace slicewise {
namespace {

class RangeSource final : public PlaneSource {
public:
    RangeSource(SourcePointer inner, int begin, int step, const Axes& axes)
        : m_inner(std::move(inner)), m_begin(begin), m_step(step), m_info(m_inner->info())
    {
        m_info.shape = m_inner->shape(begin);
        m_info.planes = axes.c * axes.z * axes.t;
        m_info.axes = axes;
    }

    const StackInfo& info() const override { return m_info; }
    Shape shape(int index) const override { return m_inner->shape(m_begin + m_step * index); }
    void read(int index, const Plane& destination) const override
    {
        m_inner->read(m_begin + m_step * index, destination);
    }

private:
    SourcePointer m_inner;
    int m_begin;
    int m_step;
    StackInfo m_info;
};

SourcePointer openWhole(const std::string& input)
{
    if (constexpr std::string_view prefix = "sample:"; input.starts_with(prefix))
        return openSample(std::string_view(input).substr(prefix.size()));

    const auto file = std::make_shared<const InputFile>(input);
    if (file->size() == 0)
        file->fail("the file is empty");
    const std::string start = file->text(0, std::min<std::size_t>(file->size(), 64));
    for (const FormatOpener open : {openTiff, openNpy, openPicture}) {
        if (SourcePointer source = open(file, start))
            return source;
    }
    file->fail("it is not a TIFF, PNG, JPEG or NumPy file");
}

} // namespace

SourcePointer openSource(const std::string& input, const SliceRange& slices)
{
    SourcePointer source = openWhole(input);
    const int planes = source->info().planes;
    const int begin = slices.begin.value_or(0);
    const int end = std::min(slices.end.value_or(planes), planes);
    if (begin >= end) {
        throw UsageError("--slices selects nothing: \"" + input + "\" has planes 0 to "
                         + std::to_string(planes - 1) + ".");
    }
    if (end - begin == planes)
        return source;
    return std::make_shared<RangeSource>(source, begin, 1, Axes{1, end - begin, 1});
}

SourcePointer channelOf(const SourcePointer& source, int channel)
{
    const Axes& axes = source->info().axes;
    return std::make_shared<RangeSource>(source, channel, axes.c, Axes{1, axes.z, axes.t});
}

HostStack readFirstPlanes(const PlaneSource& source, std::size_t mostBytes)
{
    const StackInfo& info = source.info();
    HostStack stack(info.shape, static_cast<int>(std::clamp<std::size_t>(
                                    mostBytes / info.shape.bytes(), 1, info.planes)));
    for (int i = 0; i < stack.count(); ++i)
        source.read(i, stack[i]);
    return stack;
}

} // namespace slicewise
