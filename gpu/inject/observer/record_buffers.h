#pragma once

#include <cstddef>
#include <cstdint>

namespace slicewise::watch {

// A buffer comes back only when all its work has ended, which on a busy GPU is when it is full. So
// buffers are small, for the live view's sake.
inline constexpr std::size_t recordBufferBytes = 256 << 10;

// CUPTI's buffers stay out of the program's heap. There they would change when malloc gives memory
// back to the system, and so the time of a program that makes large arrays. Null if there is no
// memory. Any thread may call these.
std::uint8_t* takeRecordBuffer();
void returnRecordBuffer(std::uint8_t* buffer);

} // namespace slicewise::watch
