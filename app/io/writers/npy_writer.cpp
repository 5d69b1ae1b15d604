#include "app/io/npy_header.h"
#include "app/io/output_file.h"
#include "app/io/plane_writer.h"

namespace slicewise {
namespace {

class NpyWriter final : public PlaneWriter {
public:
    explicit NpyWriter(const OutputRequest& request) : m_file(request.path, request.replaces)
    {
        const Shape& shape = request.shape;
        std::vector<std::uint64_t> axes{std::uint64_t(request.planes), std::uint64_t(shape.height),
                                        std::uint64_t(shape.width)};
        if (shape.samples > 1)
            axes.push_back(shape.samples);
        const std::string header = npyHeaderText(shape.type, axes);
        m_file.write(std::as_bytes(std::span(header)));
    }

    void commit() override
    {
        flush();
        m_file.commit();
    }

private:
    static constexpr std::size_t bufferBytes = 1 << 20;

    void consume(const Plane& plane) override
    {
        const std::size_t rowBytes = plane.shape.rowBytes();
        if (plane.pitch == rowBytes && plane.shape.bytes() >= bufferBytes) {
            flush();
            m_file.write({plane.data, plane.shape.bytes()});
            return;
        }
        for (int y = 0; y < plane.shape.height; ++y) {
            m_pending.insert(m_pending.end(), plane.row(y), plane.row(y) + rowBytes);
            if (m_pending.size() >= bufferBytes)
                flush();
        }
    }

    void flush()
    {
        m_file.write(m_pending);
        m_pending.clear();
    }

    OutputFile m_file;
    std::vector<std::byte> m_pending;
};

} // namespace

std::unique_ptr<PlaneWriter> openNpyWriter(const OutputRequest& request)
{
    return std::make_unique<NpyWriter>(request);
}

} // namespace slicewise
