#pragma once

#include "app/io/input_file.h"

#include <tiffio.h>

namespace slicewise {

// A libtiff handle with its own place in the file and its own error messages. One thread may use
// it at a time.
class TiffHandle {
public:
    // Opens the page at that offset, or the first. libtiff is shown a header that starts there,
    // because both of its ways to another page walk the whole chain, and stop at a million pages.
    explicit TiffHandle(FilePointer file, toff_t page = 0);
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    TIFF* get() const { return m_tiff.get(); }
    const InputFile& file() const { return *m_file; }

    // Fewer at the end of the file. They are valid until the handle is next used.
    std::string_view peek(std::uint64_t offset, std::size_t bytes);

    // With libtiff's first complaint, which is usually the cause of the others.
    [[noreturn]] void fail(const char* what);

    // Why pixels that libtiff has decoded with only a warning are wrong, or nothing.
    std::string takeDamage() { return std::exchange(m_damage, {}); }

    template <class T>
    T field(ttag_t tag, T fallback) const
    {
        TIFFGetField(get(), tag, &fallback);
        return fallback;
    }

private:
    static tmsize_t read(thandle_t self, void* to, tmsize_t bytes) noexcept;
    void open();
    bool findDepthsOfTwoSamples();
    void redirect(char* bytes, std::size_t count);
    static toff_t seek(thandle_t self, toff_t offset, int whence) noexcept;

    FilePointer m_file;
    toff_t m_page;
    std::uint64_t m_mendAt = 0; // libtiff is shown m_mend in place of the bytes there.
    std::string m_mend;
    std::uint64_t m_position = 0;
    std::uint64_t m_bufferAt = 0;
    std::string m_buffer;
    std::string m_error;
    std::string m_damage;
    std::unique_ptr<TIFF, void (*)(TIFF*)> m_tiff{nullptr, TIFFClose};
};

} // namespace slicewise
