#pragma once
#include <cstdlib>
#ifndef TUNE_NARROW_COLUMNS
#define TUNE_NARROW_COLUMNS 16
#endif
#ifndef TUNE_NARROW_ROWS
#define TUNE_NARROW_ROWS 8
#endif
#ifndef TUNE_WIDE_ROWS
#define TUNE_WIDE_ROWS 4
#endif
#ifndef TUNE_EDGE_BLOCKS
#define TUNE_EDGE_BLOCKS 5
#endif
inline int tune(const char* name, int fallback)
{
    const char* v = std::getenv(name);
    return v ? std::atoi(v) : fallback;
}
#ifndef TUNE_STORE
#define TUNE_STORE __stcs
#endif
#ifndef TUNE_RESIZE_BLOCKS
#define TUNE_RESIZE_BLOCKS 5
#endif
#ifndef TUNE_FUSED_BLOCKS
#define TUNE_FUSED_BLOCKS 5
#endif
#ifndef TUNE_SUM_BLOCKS
#define TUNE_SUM_BLOCKS 4
#endif
#ifndef TUNE_LEVEL
#define TUNE_LEVEL "L2"
#endif
#ifndef TUNE_UNROLL
#define TUNE_UNROLL 1
#endif
constexpr int tuneUnroll = TUNE_UNROLL;
