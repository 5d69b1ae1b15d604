#include "app/formats/arrays/array_source.h"

#include "gpu/core/host_machine.h"
#include "gpu/core/lru.h"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace slicewise {
namespace {

class ArraySource final : public PlaneSource {
public:
    ArraySource(const char* format, const InputFile& file, ArrayLayout layout,
                std::unique_ptr<ArrayStore> store)
        : m_layout(std::move(layout)),
          m_store(std::move(store)),
          m_planeAxes(planeAxesOf(m_layout)),
          m_sampleBytes(m_layout.type.bits / 8),
          m_stored(file.checkedShape(
              along('x', m_layout.axes.lengths, 1), along('y', m_layout.axes.lengths, 1),
              along('s', m_layout.axes.lengths, 1), m_layout.type.pixelType().value()))
    {
        Shape shape = m_stored;
        shape.type = m_layout.rescale.typeFor(shape.type);
        info() = {format, shape, 1};
        for (const std::size_t axis : m_planeAxes) {
            const std::uint64_t length = m_layout.axes.lengths[axis];
            if (length == 0)
                file.fail("it has no pixels");
            if (length > std::uint64_t(std::numeric_limits<int>::max() / info().planes))
                file.fail("its header claims more than 2,147,483,647 planes");
            const char letter = m_layout.axes.letters[axis];
            Axes& axes = info().axes;
            (letter == 'c' ? axes.c : letter == 't' ? axes.t : axes.z) *= static_cast<int>(length);
            info().planes *= static_cast<int>(length);
        }
        info().isTiled = m_layout.isTiled;
        chooseBlock();
    }

    void read(int index, const Plane& destination) const override
    {
        readSlab(index, {Extents(m_block.size()), m_block}, destination);
    }

    void readBox(int index, const PixelBox& box, const Plane& destination) const override
    {
        if (!m_layout.isTiled)
            return PlaneSource::readBox(index, box, destination);
        Slab slab{Extents(m_block.size()), m_block};
        for (const auto& [letter, start, length] :
             {std::tuple('x', box.left, box.width), std::tuple('y', box.top, box.height)}) {
            if (const std::size_t axis = m_layout.axes.letters.find(letter);
                axis != std::string::npos) {
                slab.start[axis] = start;
                slab.lengths[axis] = length;
            }
        }
        readSlab(index, std::move(slab), destination);
    }

private:
    using Bytes = std::shared_ptr<std::byte[]>;

    std::uint64_t along(char letter, const Extents& values, std::uint64_t absent) const
    {
        const std::size_t axis = m_layout.axes.letters.find(letter);
        return axis == std::string::npos ? absent : values[axis];
    }

    // The slab says which rows and columns are wanted.
    void readSlab(int index, Slab slab, const Plane& destination) const
    {
        Extents within(m_block.size());
        for (const std::size_t axis : m_planeAxes) {
            const std::uint64_t length = m_layout.axes.lengths[axis];
            within[axis] = index % length % m_block[axis];
            slab.start[axis] = index % length - within[axis];
            slab.lengths[axis] = std::min(m_block[axis], length - slab.start[axis]);
            index = static_cast<int>(index / length);
        }
        const Extents strides = stridesOf(slab.lengths, m_layout.isColumnMajor);
        const Strides from{along('y', strides, 0), along('x', strides, 0), along('s', strides, 0)};
        const Shape stored = shapeOf(wholeBoxOf(destination.shape), m_stored);
        if (!hasBlocks() && isInOrder(from, stored) && m_layout.type.isWhole()
            && m_layout.rescale == Rescale() && destination.pitch == stored.rowBytes()) {
            m_store->read(slab, destination.data);
            m_layout.type.decode(destination.data, stored.elements(), destination.data);
            return;
        }
        const Bytes block = hasBlocks() ? cached(slab) : load(slab);
        const std::uint64_t first =
            std::inner_product(within.begin(), within.end(), strides.begin(), std::uint64_t(0));
        decode(block.get() + first * m_sampleBytes, from, stored, destination);
    }

    bool hasBlocks() const { return productOf(m_block) > m_stored.elements(); }

    static Strides packed(const Shape& shape)
    {
        return {std::size_t(shape.rowElements()), std::size_t(shape.samples), 1};
    }

    static bool isInOrder(const Strides& strides, const Shape& shape)
    {
        return (shape.height == 1 || strides.y == packed(shape).y)
               && (shape.width == 1 || strides.x == packed(shape).x)
               && (shape.samples == 1 || strides.sample == 1);
    }

    // Planes that the store can only read together are kept together, as far as memory allows.
    void chooseBlock()
    {
        m_block = m_layout.axes.lengths;
        m_budget = std::clamp<std::size_t>(availableMemory() / 16, 32 << 20, 1 << 30);
        std::uint64_t planes = m_budget / (m_stored.elements() * m_sampleBytes);
        for (const std::size_t axis : m_planeAxes) {
            const std::uint64_t chunk = m_layout.chunk.empty() ? 1 : m_layout.chunk[axis];
            m_block[axis] = std::max<std::uint64_t>(1, std::min({chunk, planes, m_block[axis]}));
            planes /= m_block[axis];
        }
        info().isSerial = hasBlocks();
    }

    Bytes load(const Slab& slab) const
    {
        Bytes bytes(new std::byte[productOf(slab.lengths) * m_sampleBytes]);
        m_store->read(slab, bytes.get());
        return bytes;
    }

    Bytes cached(const Slab& slab) const
    {
        const std::scoped_lock lock(m_mutex);
        if (const Bytes* found = m_blocks.find(slab.start))
            return *found;
        // The channels may lie in blocks of their own, and are read in turn.
        const std::size_t fitting = m_budget / (productOf(m_block) * m_sampleBytes);
        const std::size_t most = std::min<std::size_t>(info().axes.c, 4 * fitting);
        m_blocks.trimTo(most - 1);
        return m_blocks.put(slab.start, load(slab));
    }

    void decode(const std::byte* stored, const Strides& strides, const Shape& shape,
                const Plane& destination) const
    {
        Bytes reordered;
        if (!isInOrder(strides, shape)) {
            reordered.reset(new std::byte[shape.elements() * m_sampleBytes]);
            reorder(stored, strides, reordered.get(), packed(shape), shape, m_sampleBytes);
            stored = reordered.get();
        }
        const bool rescales = m_layout.rescale != Rescale();
        const HostStack unscaled = rescales ? HostStack(shape, 1) : HostStack();
        const Plane target = rescales ? unscaled[0] : destination;
        const std::size_t row = packed(shape).y;
        for (int y = 0; y < shape.height; ++y)
            m_layout.type.decode(stored + y * row * m_sampleBytes, row, target.row(y));
        if (rescales)
            convertPlane(target, destination, m_layout.rescale);
    }

    ArrayLayout m_layout;
    std::unique_ptr<ArrayStore> m_store;
    std::vector<std::size_t> m_planeAxes;
    std::size_t m_sampleBytes;
    Shape m_stored;
    Extents m_block;
    std::size_t m_budget = 0;
    mutable std::mutex m_mutex;
    mutable Lru<Extents, Bytes> m_blocks; // By where each block starts.
};

} // namespace

NewSource openArray(const char* format, const FilePointer& file, const ArrayLayout& layout,
                    std::unique_ptr<ArrayStore> store)
{
    return std::make_shared<ArraySource>(format, *file, layout, std::move(store));
}

std::uint64_t productOf(const Extents& lengths)
{
    return std::accumulate(lengths.begin(), lengths.end(), std::uint64_t(1), std::multiplies());
}

Extents stridesOf(const Extents& lengths, bool isColumnMajor)
{
    Extents strides(lengths.size());
    std::uint64_t stride = 1;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
        const std::size_t axis = isColumnMajor ? i : lengths.size() - 1 - i;
        strides[axis] = stride;
        stride *= lengths[axis];
    }
    return strides;
}

std::vector<std::size_t> planeAxesOf(const ArrayLayout& layout)
{
    const std::string& letters = layout.axes.letters;
    std::vector<std::size_t> axes;
    for (const char letter : {'c', 'z', 't'}) {
        for (std::size_t i = 0; i < letters.size(); ++i) {
            const std::size_t axis = layout.countsFromFirst ? i : letters.size() - 1 - i;
            if (letters[axis] == letter)
                axes.push_back(axis);
        }
    }
    return axes;
}

} // namespace slicewise
