#pragma once

#include "app/io/plane_writer.h"

#include <span>

namespace slicewise {

std::unique_ptr<PlaneWriter> openTiffWriter(const OutputRequest& request);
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
