#include "gpu/inject/observer/activity.h"

#include "gpu/inject/observer/record_buffers.h"

#include <pthread.h>

#include <chrono>
#include <cstdlib>
#include <memory>
#include <optional>
#include <thread>

namespace slicewise::watch {
namespace {

// CUPTI's callbacks take no argument of ours.
const Cupti* theCupti = nullptr;
Channel* theChannel = nullptr;
std::timed_mutex flushing;
bool hasExited = false;

template <class Record>
Work workOf(const Record& record, WorkKind kind)
{
    Work work{static_cast<Nanoseconds>(record.start), static_cast<Nanoseconds>(record.end)};
    work.call = record.correlationId;
    work.stream = record.streamId;
    work.kind = kind;
    work.isGraph = record.kind == CUPTI_ACTIVITY_KIND_GRAPH_TRACE;
    return work;
}

template <class Record>
Work copyOf(const Record& copy)
{
    const auto isAnyOf = [&](auto... kinds) { return ((copy.copyKind == kinds) || ...); };
    Work work =
        workOf(copy, isAnyOf(CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, CUPTI_ACTIVITY_MEMCPY_KIND_HTOA)
                         ? WorkKind::Upload
                     : isAnyOf(CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, CUPTI_ACTIVITY_MEMCPY_KIND_ATOH)
                         ? WorkKind::Download
                         : WorkKind::DeviceCopy);
    work.bytes = copy.bytes;
    work.isPageable = copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE
                      || copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE;
    return work;
}

// The fields that are read have the same places in every version of each record.
std::optional<Work> workIn(const CUpti_Activity* record)
{
    switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
        return workOf(*reinterpret_cast<const CUpti_ActivityKernel9*>(record), WorkKind::Kernel);
    case CUPTI_ACTIVITY_KIND_MEMSET:
        return workOf(*reinterpret_cast<const CUpti_ActivityMemset4*>(record), WorkKind::Kernel);
    case CUPTI_ACTIVITY_KIND_GRAPH_TRACE:
        return workOf(*reinterpret_cast<const CUpti_ActivityGraphTrace*>(record), WorkKind::Kernel);
    case CUPTI_ACTIVITY_KIND_MEMCPY:
        return copyOf(*reinterpret_cast<const CUpti_ActivityMemcpy5*>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
        return copyOf(*reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(record));
    default:
        return std::nullopt;
    }
}

void CUPTIAPI lendBuffer(std::uint8_t** buffer, std::size_t* size, std::size_t* mostRecords)
{
    *buffer = takeRecordBuffer();
    *size = *buffer ? recordBufferBytes : 0;
    *mostRecords = 0;
}

void CUPTIAPI readBuffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                         std::size_t /*size*/, std::size_t used)
{
    const std::unique_ptr<std::uint8_t, decltype(&returnRecordBuffer)> owned(buffer,
                                                                             returnRecordBuffer);
    for (CUpti_Activity* record = nullptr;
         theCupti->getNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
        if (const auto work = workIn(record))
            theChannel->send(RecordType::Work, *work);
        else if (record->kind == CUPTI_ACTIVITY_KIND_DEVICE)
            theChannel->sendText(RecordType::Device,
                                 reinterpret_cast<const CUpti_ActivityDevice4*>(record)->name);
    }
    if (std::size_t dropped = 0; theCupti->countDropped(context, stream, &dropped) == CUPTI_SUCCESS)
        theChannel->countLost(dropped);
}

// A failed flush is not reported here: slicewise sees calls without their work, and says so.
void* flushNowAndThen(void* /*argument*/)
{
    for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        const std::scoped_lock lock(flushing);
        if (hasExited)
            return nullptr;
        theCupti->flush(0);
    }
}

void flushAtExit()
{
    if (!theChannel->isOfThisProcess())
        return;
    theChannel->send(RecordType::Ended, Milestone{now()});
    // The program must be able to exit, whatever has become of the other thread.
    if (const std::unique_lock lock(flushing, std::chrono::seconds(2)); lock) {
        hasExited = true;
        theCupti->flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    }
}

} // namespace

CUptiResult followActivity(const Cupti& cupti, Channel& channel)
{
    theCupti = &cupti;
    theChannel = &channel;
    CUptiResult result = cupti.registerClock([] { return static_cast<std::uint64_t>(now()); });
    if (result == CUPTI_SUCCESS)
        result = cupti.registerBuffers(lendBuffer, readBuffer);
    // KERNEL in place of CONCURRENT_KERNEL would run kernels one at a time. GRAPH_TRACE gives one
    // record for a whole graph.
    for (const CUpti_ActivityKind kind :
         {CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
          CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET,
          CUPTI_ACTIVITY_KIND_GRAPH_TRACE}) {
        if (result == CUPTI_SUCCESS)
            result = cupti.enableActivity(kind);
    }
    if (result != CUPTI_SUCCESS)
        return result;
    // Without the thread, records still come when a buffer is full.
    if (pthread_t thread{}; pthread_create(&thread, nullptr, flushNowAndThen, nullptr) == 0)
        pthread_detach(thread);
    std::atexit(flushAtExit);
    return CUPTI_SUCCESS;
}

} // namespace slicewise::watch
