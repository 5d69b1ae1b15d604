#include "app/formats/tiff/tiff_handle.h"

#include "app/formats/common/jpeg_damage.h"

#include <fmt/core.h>

#include <array>

namespace slicewise {
namespace {

constexpr std::size_t bufferBytes = 2048;

int keepFirstMessage(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format,
                     va_list arguments)
{
    if (auto* message = static_cast<std::string*>(kept); message->empty()) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, arguments);
        *message = text.data();
    }
    return 1; // Handled, so the global handler prints nothing.
}

// Most warnings are about tags or old habits, and harm no pixel.
int keepDamage(TIFF* tiff, void* kept, const char* module, const char* format, va_list arguments)
{
    std::string warning;
    keepFirstMessage(tiff, &warning, module, format, arguments);
    if (meansJpegDamage(warning) || (module && std::string_view(module) == "PackBitsDecode"))
        *static_cast<std::string*>(kept) = warning;
    return 1;
}

} // namespace

TiffHandle::TiffHandle(FilePointer file, toff_t page) : m_file(std::move(file)), m_page(page)
{
    open();
    if (!m_tiff && findDepthsOfTwoSamples())
        open();
    if (!m_tiff)
        fail(page == 0 ? "the TIFF is damaged or cut off" : "a page is damaged");
}

void TiffHandle::open()
{
    m_position = 0;
    m_error.clear();
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options)
        throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepFirstMessage, &m_error);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepDamage, &m_damage);
    // Not mapped, since a file that shrinks would then kill the program. Large strips stay whole,
    // and their offsets are read only when they are needed.
    m_tiff.reset(TIFFClientOpenExt(
        "TIFF", "rmcO", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffHandle*>(self)->m_file->size(); },
        nullptr, nullptr, options.get()));
}

// Zeiss's LSM files give the offset of two samples' depths, where TIFF has the depths themselves.
bool TiffHandle::findDepthsOfTwoSamples()
{
    constexpr std::size_t entryBytes = 12;
    constexpr std::string_view twoDepths("\x02\x01\x03\0\x02\0\0\0", 8);
    const std::uint64_t page = m_page != 0 ? m_page : numberAt<std::uint32_t>(peek(0, 8), 4);
    const std::string table =
        m_file->textUpTo(page + 2, entryBytes * numberAt<std::uint16_t>(peek(page, 2), 0));
    const std::size_t entry = table.find(twoDepths);
    if (entry == std::string::npos)
        return false;
    m_mendAt = page + 2 + entry + twoDepths.size();
    m_mend = m_file->textUpTo(numberAt<std::uint32_t>(table, entry + twoDepths.size()), 4);
    return true;
}

void TiffHandle::fail(const char* what)
{
    m_file->fail(
        fmt::format("{} ({})", what, m_error.empty() ? "libtiff gave no reason" : m_error));
}

// A directory is read in many small pieces, which the buffer makes one call to the system.
std::string_view TiffHandle::peek(std::uint64_t offset, std::size_t bytes)
{
    const std::uint64_t within = offset - m_bufferAt;
    if (offset < m_bufferAt || within > m_buffer.size() || bytes > m_buffer.size() - within) {
        m_buffer = m_file->textUpTo(offset, std::max(bytes, bufferBytes));
        m_bufferAt = offset;
    }
    return std::string_view(m_buffer).substr(offset - m_bufferAt, bytes);
}

tmsize_t TiffHandle::read(thandle_t self, void* to, tmsize_t bytes) noexcept
{
    TiffHandle& handle = *static_cast<TiffHandle*>(self);
    const std::span target(static_cast<std::byte*>(to), bytes);
    std::size_t count = 0;
    try {
        count = target.size() >= bufferBytes
                    ? handle.m_file->readSome(handle.m_position, target)
                    : handle.peek(handle.m_position, bytes).copy(static_cast<char*>(to), bytes);
        if (handle.m_page != 0 && !handle.m_tiff)
            handle.redirect(static_cast<char*>(to), count);
        for (std::size_t i = 0; i < handle.m_mend.size(); ++i) {
            if (const std::uint64_t at = handle.m_mendAt + i - handle.m_position; at < count)
                target[at] = static_cast<std::byte>(handle.m_mend[i]);
        }
    } catch (const std::exception& error) {
        handle.m_error = error.what();
    }
    handle.m_position += count;
    return static_cast<tmsize_t>(count);
}

// Changes the first page's offset, as far as it lies in these bytes, which have just been read.
void TiffHandle::redirect(char* bytes, std::size_t count)
{
    if (constexpr std::uint64_t longestHeader = 16; m_position >= longestHeader)
        return;
    const std::string_view start = peek(0, 4);
    const bool isBigEndian = start.starts_with('M');
    const std::size_t wide =
        numberAt<std::uint16_t>(start, 2, isBigEndian) == TIFF_VERSION_BIG ? 8 : 4;
    for (std::size_t i = 0; i < wide; ++i) {
        if (const std::size_t at = wide + i - m_position; at < count)
            bytes[at] = static_cast<char>(m_page >> 8 * (isBigEndian ? wide - 1 - i : i));
    }
}

toff_t TiffHandle::seek(thandle_t self, toff_t offset, int whence) noexcept
{
    TiffHandle& handle = *static_cast<TiffHandle*>(self);
    const toff_t origin = whence == SEEK_CUR   ? handle.m_position
                          : whence == SEEK_END ? handle.m_file->size()
                                               : 0;
    return handle.m_position = origin + offset;
}

} // namespace slicewise
