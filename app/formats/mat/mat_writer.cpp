#include "app/formats/common/output_bytes.h"
#include "app/formats/mat/mat_format.h"
#include "app/formats/mat/mat_frame.h"
#include "app/io/convert.h"
#include "app/io/output_file.h"
#include "app/io/parallel.h"
#include "gpu/core/host_stack.h"

namespace slicewise {
namespace {

constexpr std::uint64_t largestInV5 = (std::uint64_t(1) << 31) - 1024;

class MatWriter final : public PlaneWriter {
public:
    explicit MatWriter(const OutputRequest& request)
        : m_file(request.path, request.replaces),
          m_frame((request.pixelBytes <= largestInV5 ? matFrameV5 : matFrameV73)(request.stack))
    {
        m_file.write(bytesOf(m_frame.head));
    }

    // MATLAB keeps a plane column by column, and one sample after another.
    void write(const Batch& planes) override
    {
        const Shape& shape = planes.shape();
        const std::size_t height = shape.height;
        m_columns.reserve(shape, planes.count);
        inParallel(planes.count, [&](int i) {
            reorder(
                planes[i].data, {std::size_t(shape.rowElements()), std::size_t(shape.samples), 1},
                m_columns[i].data, {1, height, height * shape.width}, shape, sizeOf(shape.type));
        });
        m_file.write(bytesOf(m_columns.batch().part(0, planes.count)));
    }

    void commit() override
    {
        m_file.write(bytesOf(m_frame.tail));
        m_file.commit();
    }

private:
    OutputFile m_file;
    MatFrame m_frame;
    HostStack m_columns;
};

std::unique_ptr<PlaneWriter> openMatWriter(const OutputRequest& request)
{
    return std::make_unique<MatWriter>(request);
}

} // namespace

Writer matWriter()
{
    return {.title = "MATLAB file",
            .endings = {".mat"},
            .keepsChannelsApart = true,
            .open = openMatWriter,
            .copiesHeld = [](const OutputRequest&) { return 1; } /* The transposed plane. */};
}

} // namespace slicewise
