#pragma once

#include "app/io/plane_writer.h"

#include <span>

namespace slicewise {

// It converts planes to the request's type, and to a layout that ImageJ opens.
std::unique_ptr<PlaneWriter> openTiffWriter(const OutputRequest& request);
// It writes each plane as one page, as it is.
std::unique_ptr<PlaneWriter> openTiffPageWriter(const OutputRequest& request);
bool needsBigTiff(const OutputRequest& request);
// Nothing if ImageJ opens the TIFF with its values.
std::string imageJNote(const OutputRequest& request);

std::unique_ptr<PlaneWriter> openNpyWriter(const OutputRequest& request);
std::unique_ptr<PlaneWriter> openMatWriter(const OutputRequest& request);
std::unique_ptr<PlaneWriter> openPngWriter(const OutputRequest& request);
std::unique_ptr<PlaneWriter> openPngFolderWriter(const OutputRequest& request);

inline std::span<const std::byte> bytesOf(const Batch& planes)
{
    return {planes.first.data, planes.shape().bytes() * planes.count};
}

inline std::span<const std::byte> bytesOf(const std::string& text)
{
    return std::as_bytes(std::span(text));
}

// Little-endian, as this machine is.
template <class Number>
void append(std::string& bytes, Number number)
{
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

} // namespace slicewise
