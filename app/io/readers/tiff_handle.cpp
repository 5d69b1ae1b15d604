#include "app/io/tiff_handle.h"

#include <array>

namespace slicewise {
namespace {

int keepFirstMessage(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format,
                     va_list arguments)
{
    if (auto* message = static_cast<std::string*>(kept); message && message->empty()) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        *message = text.data();
    }
    return 1; // Handled, so the global handler prints nothing.
}

} // namespace

TiffHandle::TiffHandle(Descriptor descriptor, const char* mode)
{
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options)
        throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepFirstMessage, &m_error);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepFirstMessage, nullptr);
    m_tiff.reset(TIFFFdOpenExt(descriptor.get(), "TIFF", mode, options.get()));
    if (m_tiff)
        descriptor.release(); // libtiff closes it.
}

std::string TiffHandle::takeError()
{
    return m_error.empty() ? "libtiff gave no reason" : std::exchange(m_error, {});
}

} // namespace slicewise
