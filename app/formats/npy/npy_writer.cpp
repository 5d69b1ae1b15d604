#include "app/formats/common/output_bytes.h"
#include "app/formats/npy/npy_format.h"
#include "app/formats/npy/npy_header.h"
#include "app/io/output_file.h"

namespace slicewise {
namespace {

class NpyWriter final : public PlaneWriter {
public:
    explicit NpyWriter(const OutputRequest& request) : m_file(request.path, request.replaces)
    {
        const Shape& shape = request.stack.shape;
        std::vector<std::uint64_t> axes{std::uint64_t(request.stack.planes),
                                        std::uint64_t(shape.height), std::uint64_t(shape.width)};
        if (shape.samples > 1)
            axes.push_back(shape.samples);
        constexpr std::size_t mostRecordBytes = 9000; // NumPy refuses a header of over 10,000.
        const auto& record = request.stack.record;
        m_file.write(bytesOf(
            npyHeaderText(shape.type, axes, record ? recordText(*record, mostRecordBytes) : "")));
    }

    void write(const Batch& planes) override { m_file.write(bytesOf(planes)); }
    void commit() override { m_file.commit(); }

private:
    OutputFile m_file;
};

std::unique_ptr<PlaneWriter> openNpyWriter(const OutputRequest& request)
{
    return std::make_unique<NpyWriter>(request);
}

} // namespace

Writer npyWriter()
{
    return {
        .title = "NumPy array", .endings = {".npy"}, .isBareArray = true, .open = openNpyWriter};
}

} // namespace slicewise
