#include "app/formats/arrays/arranged_planes.h"

#include "app/formats/arrays/array_axes.h"
#include "app/io/convert.h"
#include "app/io/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace slicewise {
namespace {

// A layer is one sample of one of the inner source's planes.
class ArrangedPlanes final : public BoxSource {
public:
    ArrangedPlanes(SourcePointer inner, const ArrayAxes& array, const std::string& path, int series)
        : m_inner(std::move(inner)), m_series(series)
    {
        std::map<char, double> totals{{'c', 1}, {'z', 1}, {'t', 1}, {'s', 1}, {'p', 1}};
        double layers = 1;
        for (std::size_t i = array.letters.size(); i-- > 0;) {
            const char letter = array.letters[i];
            if (letter == 'y' || letter == 'x' || array.lengths[i] <= 1)
                continue;
            layers *= static_cast<double>(array.lengths[i]);
            if (layers > std::numeric_limits<int>::max())
                throw InputError(cannotRead(path, "it claims more than 2,147,483,647 planes"));
            m_axes.push_back({letter, static_cast<int>(array.lengths[i])});
            totals[letter] *= m_axes.back().length;
        }
        if (totals['s'] > maxSamples)
            throw UsageError(fmt::format("A pixel can have up to {} samples.", maxSamples));
        info() = m_inner->info();
        info().axes = {int(totals['c']), int(totals['z']), int(totals['t'])};
        info().planes = static_cast<int>(info().axes.product());
        info().shape.samples = static_cast<int>(totals['s']);
        info().isIrregular = false;
        if (info().axes.z != m_inner->info().axes.z)
            info().metadata.affine.reset();
        m_promised = static_cast<std::int64_t>(layers);
    }

    Shape shape(int index) const override
    {
        Shape own = m_inner->shape(layerOf(index, 0) / innerSamples());
        own.samples = info().shape.samples;
        return own;
    }

    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        const int samples = destination.shape.samples;
        if (samples == innerSamples() && (samples == 1 || m_axes[0].letter == 's'))
            return m_inner->readBox(layerOf(index, 0) / samples, box, destination);
        for (int sample = 0; sample < samples; ++sample) {
            const int layer = layerOf(index, sample);
            const Shape own = m_inner->shape(layer / innerSamples());
            if (own.width != shape(index).width || own.height != shape(index).height)
                throw UsageError(
                    "Planes that differ in size cannot be the samples of one picture.");
            const HostStack stored(shapeOf(box, own), 1);
            m_inner->readBox(layer / innerSamples(), box, stored[0]);
            copySample(stored[0], layer % innerSamples(), destination, sample);
        }
    }

    bool isWhole() const { return m_promised <= layersHeld(); }

    std::vector<int> planesHeld() const
    {
        std::vector<int> held;
        for (int layer = 0; layer < layersHeld(); ++layer) {
            Coordinates at = coordinatesOf(layer);
            if (at['p'] == m_series && at['s'] == info().shape.samples - 1)
                held.push_back(info().axes.planeAt({at['c'], at['z'], at['t']}));
        }
        std::ranges::sort(held);
        return held;
    }

private:
    struct Axis {
        char letter;
        int length;
    };

    class Coordinates {
    public:
        int& operator[](char letter) { return m_values[std::string_view("cztsp").find(letter)]; }

    private:
        std::array<int, 5> m_values{};
    };

    int innerSamples() const { return m_inner->info().shape.samples; }
    std::int64_t layersHeld() const
    {
        return std::int64_t(m_inner->info().planes) * innerSamples();
    }

    int layerOf(int plane, int sample) const
    {
        const Position position = info().axes.positionOf(plane);
        Coordinates at;
        std::tie(at['c'], at['z'], at['t'], at['s'], at['p']) =
            std::tuple(position.c, position.z, position.t, sample, m_series);
        int layer = 0;
        int stride = 1;
        for (const auto& [letter, length] : m_axes) {
            layer += at[letter] % length * stride;
            at[letter] /= length;
            stride *= length;
        }
        return layer;
    }

    Coordinates coordinatesOf(int layer) const
    {
        Coordinates at;
        Coordinates strides;
        for (const auto& [letter, length] : m_axes) {
            const int stride = std::max(1, strides[letter]);
            at[letter] += layer % length * stride;
            strides[letter] = stride * length;
            layer /= length;
        }
        return at;
    }

    SourcePointer m_inner;
    int m_series;
    std::vector<Axis> m_axes; // The fastest first.
    std::int64_t m_promised = 0;
};

} // namespace

NewSource arrangePlanes(SourcePointer source, const ArrayAxes& axes, const std::string& path,
                        int series)
{
    const auto arranged = std::make_shared<ArrangedPlanes>(std::move(source), axes, path, series);
    if (arranged->isWhole())
        return arranged;
    std::vector<int> held = arranged->planesHeld();
    const auto count = static_cast<int>(held.size());
    StackInfo& info = arranged->info();
    if (count == 0)
        throw InputError(cannotRead(path, "the file is cut off"));
    if (count < info.planes && info.missing.empty()) {
        info.noteMissing(
            fmt::format("\"{}\" is cut off: it holds {} of {} planes.", path, count, info.planes));
    }
    return pickPlanes(arranged, count, [list = std::move(held)](int i) { return list[i]; });
}

NewSource withRecordedSamples(const NewSource& source, const std::string& path)
{
    const StackInfo& info = source->info();
    const std::uint64_t samples = info.record ? info.record->samples : 1;
    if (samples == 1 || info.shape.samples > 1 || info.axes.c % samples != 0)
        return source;
    const NewSource coloured = arrangePlanes(
        source,
        {{std::uint64_t(info.axes.t), std::uint64_t(info.axes.z), info.axes.c / samples, samples},
         "tzcs"},
        path);
    coloured->info().metadata.channels.clear();
    return coloured;
}

ArrayAxes arrayOf(const StackInfo& stack)
{
    ArrayAxes array;
    for (const auto& [letter, length] :
         {std::pair('t', stack.axes.t), std::pair('z', stack.axes.z), std::pair('c', stack.axes.c),
          std::pair('y', stack.shape.height), std::pair('x', stack.shape.width),
          std::pair('s', stack.shape.samples)}) {
        if (length > 1 || letter == 'y' || letter == 'x') {
            array.lengths.push_back(length);
            array.letters += letter;
        }
    }
    return array;
}

NewSource withUsersAxes(NewSource source, const ArrayAxes& own, const ReadOptions& options,
                        const std::string& path)
{
    source->info().array = own;
    if (options.axes.empty())
        return source;
    const ArrayAxes named = usersAxes(own, options.axes, path);
    if (named.letters.find('y') != own.letters.find('y')
        || named.letters.find('x') != own.letters.find('x')) {
        throw UsageError(
            fmt::format("--axes cannot move the rows and columns of \"{}\", which is {}.", path,
                        describe(own)));
    }
    source = arrangePlanes(std::move(source), named, path);
    source->info().array = named;
    return source;
}

} // namespace slicewise
