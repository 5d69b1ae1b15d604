#include "app/formats/tiff/jpeg2000.h"

#include "gpu/core/arithmetic.h"

#include <fmt/core.h>
#include <openjpeg.h>

#include <algorithm>

namespace slicewise {
namespace {

struct CodedBytes {
    std::string_view all;
    std::size_t position = 0;
};

using Jpeg2000Stream = std::unique_ptr<opj_stream_t, void (*)(opj_stream_t*)>;

Jpeg2000Stream streamOver(CodedBytes& bytes)
{
    constexpr std::size_t bufferSize = 1 << 16;
    Jpeg2000Stream stream(opj_stream_create(bufferSize, OPJ_TRUE), opj_stream_destroy);
    if (!stream)
        throw std::bad_alloc();
    opj_stream_set_user_data(stream.get(), &bytes, nullptr);
    opj_stream_set_user_data_length(stream.get(), bytes.all.size());
    opj_stream_set_read_function(stream.get(), [](void* to, OPJ_SIZE_T most, void* user) {
        auto& [all, position] = *static_cast<CodedBytes*>(user);
        const std::size_t count = all.copy(static_cast<char*>(to), most, position);
        position += count;
        return count > 0 ? count : OPJ_SIZE_T(-1);
    });
    opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* user) {
        auto& [all, position] = *static_cast<CodedBytes*>(user);
        const bool fits = position + count <= all.size();
        position = fits ? position + count : all.size();
        return fits ? count : OPJ_OFF_T(-1);
    });
    opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T offset, void* user) {
        auto& [all, position] = *static_cast<CodedBytes*>(user);
        position = std::min<std::size_t>(offset, all.size());
        return OPJ_BOOL(position == std::size_t(offset));
    });
    return stream;
}

bool hasColourTransform(opj_codec_t* codec)
{
    const auto destroy = [](opj_codestream_info_v2_t* info) { opj_destroy_cstr_info(&info); };
    const std::unique_ptr<opj_codestream_info_v2_t, decltype(destroy)> info(
        opj_get_cstr_info(codec));
    return info && info->m_default_tile_info.mct != 0;
}

// A component may have fewer values than the picture has pixels.
template <class Pixel>
void copyComponents(const opj_image_t& image, const Plane& tile, bool convertsColours)
{
    const int samples = tile.shape.samples;
    std::array<int, maxSamples> values{};
    for (OPJ_UINT32 y = 0; y < image.y1 - image.y0; ++y) {
        auto* to = tile.row<Pixel>(static_cast<int>(y));
        for (OPJ_UINT32 x = 0; x < image.x1 - image.x0; ++x, to += samples) {
            for (int s = 0; s < samples; ++s) {
                const opj_image_comp_t& own = image.comps[s];
                values[s] = own.data[std::size_t(std::min(y / own.dy, own.h - 1)) * own.w
                                     + std::min(x / own.dx, own.w - 1)];
                to[s] = static_cast<Pixel>(values[s]);
            }
            if (convertsColours) {
                const double middle = 1U << (image.comps[0].prec - 1);
                const double blue = values[1] - middle;
                const double red = values[2] - middle;
                to[0] = convertPixel<Pixel>(values[0] + 1.402 * red);
                to[1] = convertPixel<Pixel>(values[0] - 0.344136 * blue - 0.714136 * red);
                to[2] = convertPixel<Pixel>(values[0] + 1.772 * blue);
            }
        }
    }
}

} // namespace

// Aperio has the first three numbers, and Kodak's and Leadtools' programs the last.
bool isJpeg2000Compression(int compression)
{
    return (compression >= 33003 && compression <= 33005) || compression == 34712;
}

void decodeJpeg2000(std::string_view coded, const Plane& tile, const Shape& least, bool isYCbCr,
                    const InputFile& file)
{
    std::string problem;
    const auto require = [&](bool holds, const char* otherwise) {
        if (!holds)
            file.fail(fmt::format("a JPEG 2000 tile is damaged ({})",
                                  problem.empty() ? otherwise : problem));
    };
    const std::unique_ptr<opj_codec_t, void (*)(opj_codec_t*)> codec(
        opj_create_decompress(coded.starts_with("\xFF\x4F") ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
        opj_destroy_codec);
    if (!codec)
        throw std::bad_alloc();
    opj_set_error_handler(
        codec.get(),
        [](const char* message, void* kept) {
            if (auto& first = *static_cast<std::string*>(kept); first.empty())
                first = std::string_view(message).substr(0, std::strcspn(message, "\n"));
        },
        &problem);
    opj_dparameters_t settings;
    opj_set_default_decoder_parameters(&settings);
    settings.flags |= OPJ_DPARAMETERS_IGNORE_PCLR_CMAP_CDEF_FLAG;
    CodedBytes bytes{coded};
    const Jpeg2000Stream stream = streamOver(bytes);
    opj_image_t* found = nullptr;
    const bool hasHeader = opj_setup_decoder(codec.get(), &settings)
                           && opj_read_header(stream.get(), codec.get(), &found);
    const std::unique_ptr<opj_image_t, void (*)(opj_image_t*)> image(found, opj_image_destroy);
    require(hasHeader, "it has no header");

    const std::int64_t width = std::int64_t(image->x1) - image->x0;
    const std::int64_t height = std::int64_t(image->y1) - image->y0;
    const std::span components(image->comps, image->numcomps);
    require(width >= least.width && width <= tile.shape.width && height >= least.height
                && height <= tile.shape.height && std::ssize(components) == tile.shape.samples
                && isInteger(tile.shape.type)
                && std::ranges::all_of(components,
                                       [&](const opj_image_comp_t& own) {
                                           return own.prec <= 8 * sizeOf(tile.shape.type)
                                                  && own.w > 0 && own.h > 0;
                                       }),
            "its size or depth is not that of the page's tiles");
    const bool convertsColours = (isYCbCr || image->color_space == OPJ_CLRSPC_SYCC)
                                 && components.size() >= 3 && !hasColourTransform(codec.get());
    require(opj_decode(codec.get(), stream.get(), image.get())
                && opj_end_decompress(codec.get(), stream.get())
                && std::ranges::count(components, nullptr, &opj_image_comp_t::data) == 0,
            "it is cut off");
    visitType(tile.shape.type,
              [&](auto zero) { copyComponents<decltype(zero)>(*image, tile, convertsColours); });
}

} // namespace slicewise
