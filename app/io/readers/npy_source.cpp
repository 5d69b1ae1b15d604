#include "app/io/formats.h"
#include "app/io/npy_header.h"

#include <fmt/core.h>

#include <cstring>
#include <limits>
#include <mutex>

namespace slicewise {
namespace {

class NpySource final : public PlaneSource {
public:
    explicit NpySource(std::shared_ptr<const InputFile> file)
        : m_file(std::move(file)),
          m_header(readNpyHeader(*m_file)),
          m_sampleBytes(m_header.type.bits / 8),
          m_leading(m_header.shape)
    {
        const auto takeLastAxis = [this]() -> std::uint64_t {
            const std::uint64_t length = m_leading.empty() ? 1 : m_leading.back();
            if (!m_leading.empty())
                m_leading.pop_back();
            return length;
        };
        const bool isColour = m_leading.size() >= 3 && m_leading.back() == 3;
        const std::uint64_t samples = isColour ? takeLastAxis() : 1;
        const std::uint64_t width = takeLastAxis();
        const std::uint64_t height = takeLastAxis();
        const Shape shape =
            m_file->checkedShape(width, height, samples, *m_header.type.pixelType());

        for (const std::uint64_t length : m_leading) {
            if (length == 0)
                m_file->fail("it has no pixels");
            if (length > std::numeric_limits<int>::max() / m_promised)
                m_file->fail("its header promises more than 2,147,483,647 planes");
            m_promised *= length;
        }
        m_planeBytes = shape.elements() * m_sampleBytes;
        const std::uint64_t held =
            std::min(m_promised, (m_file->size() - m_header.dataOffset) / m_planeBytes);
        if (held == 0 || (held < m_promised && m_header.isFortranOrder))
            m_file->fail("the file is cut off");
        m_info = {"npy", shape, static_cast<int>(held)};
        if (held < m_promised) {
            m_info.warnings.push_back(fmt::format("\"{}\" is cut off: it holds {} of {} planes.",
                                                  m_file->path(), held, m_promised));
        }
    }

    const StackInfo& info() const override { return m_info; }

    void read(int index, const Plane& destination) const override
    {
        const Shape& shape = m_info.shape;
        const std::uint64_t offset = m_header.dataOffset + index * m_planeBytes;
        if (!m_header.isFortranOrder && m_header.type == storedTypeOf(shape.type)
            && destination.pitch == shape.rowBytes()) {
            m_file->read(offset, {destination.data, m_planeBytes});
            return;
        }
        std::vector<std::byte> stored(m_planeBytes);
        if (m_header.isFortranOrder)
            gatherFortran(index, stored.data());
        else
            m_file->read(offset, stored);
        for (int y = 0; y < shape.height; ++y) {
            m_header.type.decode(stored.data() + y * (m_planeBytes / shape.height),
                                 shape.rowElements(), destination.row(y));
        }
    }

private:
    // The planes are interleaved through the whole file, so it is read once and kept.
    void gatherFortran(std::uint64_t index, std::byte* to) const
    {
        {
            const std::scoped_lock lock(m_mutex);
            if (m_everything.empty())
                m_everything = m_file->text(m_header.dataOffset, m_promised * m_planeBytes);
        }
        std::uint64_t start = 0;
        for (std::size_t axis = m_leading.size(); axis-- > 0;) {
            start = start * m_leading[axis] + index % m_leading[axis];
            index /= m_leading[axis];
        }
        const Shape& shape = m_info.shape;
        for (std::uint64_t y = 0; y < std::uint64_t(shape.height); ++y) {
            for (int x = 0; x < shape.width; ++x) {
                for (int sample = 0; sample < shape.samples; ++sample, to += m_sampleBytes) {
                    const std::uint64_t element =
                        y + shape.height * (x + std::uint64_t(shape.width) * sample);
                    std::memcpy(to, &m_everything[(start + m_promised * element) * m_sampleBytes],
                                m_sampleBytes);
                }
            }
        }
    }

    std::shared_ptr<const InputFile> m_file;
    NpyHeader m_header;
    std::size_t m_sampleBytes;
    std::vector<std::uint64_t> m_leading; // The axes that become planes.
    std::uint64_t m_promised = 1;
    std::size_t m_planeBytes = 0;
    StackInfo m_info;
    mutable std::mutex m_mutex;
    mutable std::string m_everything;
};

} // namespace

SourcePointer openNpy(const std::shared_ptr<const InputFile>& file, std::string_view start)
{
    return start.starts_with(npyMagic) ? std::make_shared<NpySource>(file) : nullptr;
}

} // namespace slicewise
