#pragma once

#include "app/io/input_file.h"

#include <tiffio.h>

namespace slicewise {

// A libtiff handle with its own place in the file and its own error messages. One thread may use
// it at a time.
class TiffHandle {
public:
    // It is on the first page.
    explicit TiffHandle(FilePointer file);
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    TIFF* get() const { return m_tiff.get(); }
    const InputFile& file() const { return *m_file; }

    // By offset, because TIFFSetDirectory walks from the first page on every call.
    void goTo(toff_t page);

    // libtiff remembers each page that a handle has been on, and refuses after a million.
    bool isWornOut() const { return m_moves > 10'000; }

    // Fewer at the end of the file. They are valid until the handle is next used.
    std::string_view peek(std::uint64_t offset, std::size_t bytes);

    // With libtiff's first complaint since the last move, which is usually the cause of the others.
    [[noreturn]] void fail(const char* what);

    template <class T>
    T field(ttag_t tag, T fallback) const
    {
        TIFFGetField(get(), tag, &fallback);
        return fallback;
    }

private:
    static tmsize_t read(thandle_t self, void* to, tmsize_t bytes) noexcept;
    static toff_t seek(thandle_t self, toff_t offset, int whence) noexcept;

    FilePointer m_file;
    int m_moves = 0;
    std::uint64_t m_position = 0;
    std::uint64_t m_bufferAt = 0;
    std::string m_buffer;
    std::string m_error;
    std::unique_ptr<TIFF, void (*)(TIFF*)> m_tiff{nullptr, TIFFClose};
};

} // namespace slicewise
