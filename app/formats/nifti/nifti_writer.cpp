#include "app/formats/common/deflate.h"
#include "app/formats/common/output_bytes.h"
#include "app/formats/nifti/nifti_format.h"
#include "app/io/convert.h"
#include "app/io/output_file.h"
#include "app/io/parallel.h"

namespace slicewise {
namespace {

// Channels come in turn, and NIfTI has one after another. So all but the first wait in a second
// file. A gzip file may be made of many, and each piece is packed alone, on any core.
class NiftiWriter final : public PlaneWriter {
public:
    NiftiWriter(const OutputRequest& request, bool isGzipped)
        : m_file(request.path, request.replaces),
          m_isGzipped(isGzipped),
          m_splitsSamples(!niftiHoldsSamplesOf(request.stack.shape)),
          m_waiting(std::size_t(request.stack.axes.c)
                    * (m_splitsSamples ? request.stack.shape.samples : 1))
    {
        if (m_waiting.size() > 1)
            m_spare.emplace(request.path, request.replaces);
        put(0, bytesOf(niftiHeaderOf(request.stack)));
    }

    void write(const Batch& planes) override
    {
        if (m_waiting.size() == 1)
            return put(0, bytesOf(planes));
        Shape shape = planes.shape();
        const int samples = m_splitsSamples ? std::exchange(shape.samples, 1) : 1;
        m_sample.reserve(shape, m_splitsSamples ? 1 : 0);
        for (int i = 0; i < planes.count * samples; ++i) {
            if (m_splitsSamples)
                copySample(planes[i / samples], i % samples, m_sample[0], 0);
            put(m_written++ % m_waiting.size(),
                bytesOf(m_splitsSamples ? m_sample.batch() : planes.part(i, 1)));
        }
    }

    void commit() override
    {
        for (const std::vector<Piece>& pieces : m_waiting) {
            for (const Piece& piece : pieces)
                m_file.write(bytesOf(m_spare.value().readBack(piece.offset, piece.bytes)));
        }
        m_file.commit();
    }

private:
    struct Piece {
        std::uint64_t offset = 0;
        std::size_t bytes = 0;
    };

    void put(std::size_t channel, std::span<const std::byte> bytes)
    {
        constexpr std::size_t pieceBytes = 512 << 10;
        if (!m_isGzipped)
            return store(channel, bytes);
        std::vector<std::string> packed(divideUp(bytes.size(), pieceBytes));
        inParallel(static_cast<int>(packed.size()), [&](int i) {
            const auto rest = bytes.subspan(i * pieceBytes);
            packed[i] =
                deflated(rest.first(std::min(rest.size(), pieceBytes)), DeflateWrapping::Gzip);
        });
        for (const std::string& piece : packed)
            store(channel, bytesOf(piece));
    }

    void store(std::size_t channel, std::span<const std::byte> bytes)
    {
        if (channel == 0)
            return m_file.write(bytes);
        m_spare.value().write(bytes);
        m_waiting[channel].push_back({m_spareBytes, bytes.size()});
        m_spareBytes += bytes.size();
    }

    OutputFile m_file;
    bool m_isGzipped;
    bool m_splitsSamples;
    std::vector<std::vector<Piece>> m_waiting; // By channel.
    std::optional<OutputFile> m_spare;         // It is never committed.
    std::uint64_t m_spareBytes = 0;
    std::size_t m_written = 0;
    HostStack m_sample;
};

template <bool isGzipped>
Writer niftiWriter(const char* title, const char* ending)
{
    return {.title = title,
            .endings = {ending},
            .alwaysCompresses = isGzipped,
            .keepsChannelsApart = true,
            .open = [](const OutputRequest& request) -> std::unique_ptr<PlaneWriter> {
                return std::make_unique<NiftiWriter>(request, isGzipped);
            },
            .copiesHeld = [](const OutputRequest&) { return 1 + isGzipped; }};
}

} // namespace

std::vector<Writer> niftiWriters()
{
    return {niftiWriter<false>("NIfTI", ".nii"), niftiWriter<true>("Compressed NIfTI", ".nii.gz")};
}

} // namespace slicewise
