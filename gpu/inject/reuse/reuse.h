#pragma once

#include "gpu/inject/reuse/block_cache.h"

#include <functional>

namespace slicewise::watch {

// Gives a kept block, or has allocate() fill in the address and the pitch of a new one.
CUresult allocateBlock(Block& block, const std::function<CUresult(Block&)>& allocate);

// Waits for the device as a real free does, and keeps the block. Others go to release().
CUresult freeBlock(std::uint64_t address, bool isPinned, const std::function<CUresult()>& release);

// For any call that needs memory: if there is none, the kept blocks are freed and it is made again.
CUresult makeRoomFor(const std::function<CUresult()>& call);

// Another process may be using the block, so it must really be freed.
void leaveAlone(std::uint64_t address);

// The context is null if it is not known which one ends.
void beforeContextEnds(CUcontext context);

// Passes on the result of making a context. The first success is the end of CUDA's start.
CUresult afterContextStarts(CUresult result);

} // namespace slicewise::watch
