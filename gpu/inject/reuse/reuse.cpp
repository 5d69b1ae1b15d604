#include "gpu/inject/reuse/reuse.h"

#include "gpu/inject/channel.h"
#include "gpu/inject/reuse/driver.h"

#include <cstdlib>

namespace slicewise::watch {
namespace {

// Null in the runs that time the program as it is. It is never deleted, since the program may free
// memory from its own destructors.
BlockCache* cache()
{
    static BlockCache* const made = std::getenv(reuseVariable) ? new BlockCache : nullptr;
    return made;
}

Channel* channel = nullptr;

CUcontext currentContext()
{
    CUcontext context = nullptr;
    return SLICEWISE_REAL(cuCtxGetCurrent)(&context) == CUDA_SUCCESS ? context : nullptr;
}

template <class Call>
CUresult inContext(CUcontext context, Call call)
{
    if (context == currentContext())
        return call();
    if (const CUresult pushed = SLICEWISE_REAL(cuCtxPushCurrent_v2)(context))
        return pushed;
    const CUresult result = call();
    const CUresult popped = SLICEWISE_REAL(cuCtxPopCurrent_v2)(&context);
    return result == CUDA_SUCCESS ? popped : result;
}

// The program has been told that these were freed, so there is nobody to tell of a failure.
void reallyFree(const std::list<Block>& blocks)
{
    for (const Block& block : blocks) {
        inContext(block.kind.context, [&] {
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            void* onHost = reinterpret_cast<void*>(block.address);
            return block.kind.isPinned ? SLICEWISE_REAL(cuMemFreeHost)(onHost)
                                       : SLICEWISE_REAL(cuMemFree_v2)(block.address);
        });
    }
}

std::size_t mostBytesKept()
{
    static const std::size_t quarterOfCard = [] {
        std::size_t free = 0;
        std::size_t total = 0;
        return SLICEWISE_REAL(cuMemGetInfo_v2)(&free, &total) == CUDA_SUCCESS ? total / 4 : 0;
    }();
    return quarterOfCard;
}

} // namespace

CUresult allocateBlock(Block& block, const std::function<CUresult(Block&)>& allocate)
{
    block.kind.context = cache() ? currentContext() : nullptr;
    if (!block.kind.context)
        return allocate(block);
    if (const auto kept = cache()->reuse(block.kind, block.bytes)) {
        block = *kept;
        return CUDA_SUCCESS;
    }
    const CUresult result = makeRoomFor([&] { return allocate(block); });
    if (result == CUDA_SUCCESS && block.address != 0)
        cache()->hold(block);
    return result;
}

CUresult freeBlock(std::uint64_t address, bool isPinned, const std::function<CUresult()>& release)
{
    const auto block = cache() ? cache()->takeBack(address) : std::nullopt;
    if (!block) // A second free must fail as it would have.
        return cache() && cache()->isKept(address) ? CUDA_ERROR_INVALID_VALUE : release();
    std::size_t mostBytes = 0;
    const auto wait = [&] {
        mostBytes = mostBytesKept();
        return SLICEWISE_REAL(cuCtxSynchronize)();
    };
    if (block->kind.isPinned != isPinned || inContext(block->kind.context, wait) != CUDA_SUCCESS)
        return release();
    reallyFree(cache()->keep(*block, mostBytes));
    return CUDA_SUCCESS;
}

CUresult makeRoomFor(const std::function<CUresult()>& call)
{
    const CUresult result = call();
    if (result != CUDA_ERROR_OUT_OF_MEMORY || !cache())
        return result;
    reallyFree(cache()->dropAll());
    return call();
}

void leaveAlone(std::uint64_t address)
{
    if (cache())
        cache()->takeBack(address);
}

void beforeContextEnds(CUcontext context)
{
    if (!cache())
        return;
    reallyFree(cache()->dropAll());
    cache()->forget(context);
}

CUresult afterContextStarts(CUresult result)
{
    static std::once_flag started;
    if (result != CUDA_SUCCESS)
        return result;
    std::call_once(started, [] {
        channel = Channel::open();
        if (!channel)
            return;
        channel->send(RecordType::Started, Milestone{now()});
        std::atexit([] {
            if (channel->isOfThisProcess())
                channel->send(RecordType::Ended,
                              Milestone{now(), cache() ? cache()->timesReused() : 0});
        });
    });
    return result;
}

} // namespace slicewise::watch
