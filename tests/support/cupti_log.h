#pragma once

// CUPTI sees everything that the driver does, whoever asks for it. It cannot share a process with
// compute-sanitizer, so the tests that use it stand alone.

#include "gpu/core/reading.h"

#include <cupti.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

namespace slicewise::test {

struct CuptiLog {
    Counts counts;
    std::uint64_t largestDownload = 0;
    std::uint64_t bytesCopiedWithin = 0;
    std::map<std::uint64_t, double> kernelSeconds; // By their start.
    std::set<std::string> ranges;                  // Of NVTX.

    // The fields used here are at the same place in every version of each record.
    void add(const CUpti_Activity* record)
    {
        if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
            const auto* copy = reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
            if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD)
                counts.bytesUploaded += copy->bytes;
            if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD)
                bytesCopiedWithin += copy->bytes;
            if (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH
                || copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH) {
                counts.bytesDownloaded += copy->bytes;
                largestDownload = std::max<std::uint64_t>(largestDownload, copy->bytes);
            }
        } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMORY2) {
            const auto* memory = reinterpret_cast<const CUpti_ActivityMemory3*>(record);
            // Each constant in a generated kernel's module is reported too, and never released.
            if (memory->memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_DEVICE_STATIC)
                return;
            const auto operation = memory->memoryOperationType;
            counts.allocations += operation == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION;
            counts.frees += operation == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE;
        } else if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
            const auto* kernel = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
            if (!std::strstr(kernel->name, "waitForOpening")) // That one is the meter's own.
                kernelSeconds[kernel->start] =
                    static_cast<double>(kernel->end - kernel->start) / 1e9;
        } else if (record->kind == CUPTI_ACTIVITY_KIND_MARKER) {
            if (const char* name = reinterpret_cast<const CUpti_ActivityMarker2*>(record)->name)
                ranges.insert(name);
        }
    }
};

inline std::mutex cuptiMutex;
inline CuptiLog cuptiLog;

inline bool startCupti(std::initializer_list<CUpti_ActivityKind> kinds = {
                           CUPTI_ACTIVITY_KIND_MEMCPY})
{
    const auto lend = [](std::uint8_t** buffer, std::size_t* size, std::size_t* mostRecords) {
        *size = 1 << 22;
        *buffer = new std::uint8_t[*size];
        *mostRecords = 0;
    };
    const auto read = [](CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t,
                         std::size_t used) {
        const std::unique_ptr<std::uint8_t[]> owned(buffer);
        const std::scoped_lock lock(cuptiMutex);
        for (CUpti_Activity* record = nullptr;
             cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;)
            cuptiLog.add(record);
    };
    return cuptiActivityRegisterCallbacks(lend, read) == CUPTI_SUCCESS
           && std::ranges::all_of(
               kinds, [](auto kind) { return cuptiActivityEnable(kind) == CUPTI_SUCCESS; });
}

// What has happened since the last time.
inline CuptiLog takeCuptiLog()
{
    if (cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) != CUPTI_SUCCESS)
        throw std::runtime_error("CUPTI did not hand over its records.");
    const std::scoped_lock lock(cuptiMutex);
    return std::exchange(cuptiLog, {});
}

} // namespace slicewise::test
