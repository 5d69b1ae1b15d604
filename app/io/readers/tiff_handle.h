#pragma once

#include "app/io/descriptor.h"

#include <tiffio.h>

#include <memory>
#include <string>

namespace slicewise {

// A libtiff handle that keeps its own error messages. One thread may use it at a time.
class TiffHandle {
public:
    // get() is null if libtiff refuses the file.
    TiffHandle(Descriptor descriptor, const char* mode);
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    TIFF* get() const { return m_tiff.get(); }

    // The first complaint since the last call, which is usually the cause of the others.
    std::string takeError();

    template <class T>
    T field(ttag_t tag, T fallback) const
    {
        TIFFGetField(get(), tag, &fallback);
        return fallback;
    }

private:
    struct Closer {
        void operator()(TIFF* tiff) const { TIFFClose(tiff); }
    };

    std::string m_error;
    std::unique_ptr<TIFF, Closer> m_tiff;
};

} // namespace slicewise
