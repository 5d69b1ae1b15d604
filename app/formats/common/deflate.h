#pragma once

#include <span>
#include <string>

namespace slicewise {

enum class DeflateWrapping { Zlib, Gzip };

// Any thread may call this.
std::string deflated(std::span<const std::byte> bytes, DeflateWrapping wrapping);

} // namespace slicewise
