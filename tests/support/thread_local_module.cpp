// Stands for a graphics driver: a library, loaded late, that has thread-local data.

#include <array>

extern "C" void* threadLocalBlock()
{
    thread_local std::array<char, 16> block{};
    return block.data();
}
