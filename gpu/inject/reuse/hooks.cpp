// This library is preloaded. A program that links the driver finds these functions before the
// driver's. The runtime, static or not, gets cuGetProcAddress from dlsym and all else from that.

#include "gpu/inject/reuse/driver.h"
#include "gpu/inject/reuse/reuse.h"

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <span>
#include <string_view>

// The header makes these plain names stand for the newest versions. The driver also has the old
// ones.
#undef cuGetProcAddress
#undef cuDevicePrimaryCtxRelease
#undef cuDevicePrimaryCtxReset

using namespace slicewise::watch;

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

CUresult cuMemAlloc_v2(CUdeviceptr* address, std::size_t bytes)
{
    Block block{{}, bytes};
    const CUresult result = allocateBlock(block, [&](Block& made) {
        const CUresult real = SLICEWISE_REAL(cuMemAlloc_v2)(address, bytes);
        made.address = real == CUDA_SUCCESS ? *address : 0;
        return real;
    });
    if (result == CUDA_SUCCESS && address)
        *address = block.address;
    return result;
}

CUresult cuMemAllocPitch_v2(CUdeviceptr* address, std::size_t* pitch, std::size_t rowBytes,
                            std::size_t rows, unsigned elementBytes)
{
    Block block{{.flags = elementBytes, .rowBytes = rowBytes}, rowBytes * rows};
    const CUresult result = allocateBlock(block, [&](Block& made) {
        const CUresult real =
            SLICEWISE_REAL(cuMemAllocPitch_v2)(address, pitch, rowBytes, rows, elementBytes);
        if (real == CUDA_SUCCESS)
            made = {made.kind, made.bytes, *pitch, *address};
        return real;
    });
    if (result == CUDA_SUCCESS && address && pitch) {
        *address = block.address;
        *pitch = block.pitch;
    }
    return result;
}

CUresult cuMemHostAlloc(void** address, std::size_t bytes, unsigned flags)
{
    Block block{{.isPinned = true, .flags = flags}, bytes};
    const CUresult result = allocateBlock(block, [&](Block& made) {
        const CUresult real = SLICEWISE_REAL(cuMemHostAlloc)(address, bytes, flags);
        made.address = real == CUDA_SUCCESS ? reinterpret_cast<std::uintptr_t>(*address) : 0;
        return real;
    });
    if (result == CUDA_SUCCESS && address)
        *address = reinterpret_cast<void*>(block.address); // NOLINT(performance-no-int-to-ptr)
    return result;
}

CUresult cuMemAllocHost_v2(void** address, std::size_t bytes)
{
    return cuMemHostAlloc(address, bytes, 0);
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    return freeBlock(address, false, [&] { return SLICEWISE_REAL(cuMemFree_v2)(address); });
}

CUresult cuMemFreeHost(void* address)
{
    return freeBlock(reinterpret_cast<std::uintptr_t>(address), true,
                     [&] { return SLICEWISE_REAL(cuMemFreeHost)(address); });
}

// A block from cuMemAlloc may be freed by these calls too, which do not wait.
#define SLICEWISE_FREES_IN_STREAM(name)                                                            \
    CUresult name(CUdeviceptr address, CUstream stream)                                            \
    {                                                                                              \
        leaveAlone(address);                                                                       \
        return SLICEWISE_REAL(name)(address, stream);                                              \
    }
SLICEWISE_FREES_IN_STREAM(cuMemFreeAsync)
SLICEWISE_FREES_IN_STREAM(cuMemFreeAsync_ptsz)

CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr address)
{
    CUdeviceptr start = address;
    std::size_t bytes = 0;
    const bool isKnown =
        SLICEWISE_REAL(cuMemGetAddressRange_v2)(&start, &bytes, address) == CUDA_SUCCESS;
    leaveAlone(isKnown ? start : address);
    return SLICEWISE_REAL(cuIpcGetMemHandle)(handle, address);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, std::size_t bytes, unsigned flags)
{
    return makeRoomFor([&] { return SLICEWISE_REAL(cuMemAllocManaged)(address, bytes, flags); });
}

#define SLICEWISE_ALLOCATES_IN_STREAM(name)                                                        \
    CUresult name(CUdeviceptr* address, std::size_t bytes, CUstream stream)                        \
    {                                                                                              \
        return makeRoomFor([&] { return SLICEWISE_REAL(name)(address, bytes, stream); });          \
    }
SLICEWISE_ALLOCATES_IN_STREAM(cuMemAllocAsync)
SLICEWISE_ALLOCATES_IN_STREAM(cuMemAllocAsync_ptsz)

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, std::size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags)
{
    return makeRoomFor(
        [&] { return SLICEWISE_REAL(cuMemCreate)(handle, bytes, properties, flags); });
}

CUresult cuArray3DCreate_v2(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* description)
{
    return makeRoomFor([&] { return SLICEWISE_REAL(cuArray3DCreate_v2)(array, description); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device)
{
    return afterContextStarts(SLICEWISE_REAL(cuDevicePrimaryCtxRetain)(context, device));
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device)
{
    return afterContextStarts(SLICEWISE_REAL(cuCtxCreate_v2)(context, flags, device));
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int count,
                        unsigned flags, CUdevice device)
{
    return afterContextStarts(
        SLICEWISE_REAL(cuCtxCreate_v3)(context, affinities, count, flags, device));
}

CUresult cuCtxCreate_v4(CUcontext* context, struct CUctxCreateParams_st* parameters, unsigned flags,
                        CUdevice device)
{
    return afterContextStarts(SLICEWISE_REAL(cuCtxCreate_v4)(context, parameters, flags, device));
}

CUresult cuCtxDestroy_v2(CUcontext context)
{
    beforeContextEnds(context);
    return SLICEWISE_REAL(cuCtxDestroy_v2)(context);
}

#define SLICEWISE_ENDS_CONTEXT(name)                                                               \
    CUresult name(CUdevice device)                                                                 \
    {                                                                                              \
        beforeContextEnds(nullptr);                                                                \
        return SLICEWISE_REAL(name)(device);                                                       \
    }
SLICEWISE_ENDS_CONTEXT(cuDevicePrimaryCtxRelease)
SLICEWISE_ENDS_CONTEXT(cuDevicePrimaryCtxRelease_v2)
SLICEWISE_ENDS_CONTEXT(cuDevicePrimaryCtxReset)
SLICEWISE_ENDS_CONTEXT(cuDevicePrimaryCtxReset_v2)

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags);

} // extern "C"

namespace {

struct Hook {
    std::string_view name; // As the driver exports it.
    void* replacement;
    // The versions of CUDA in which the plain name means this function.
    int firstVersion = 0;
    int endVersion = INT_MAX;
};

#define HOOK(name) #name, reinterpret_cast < void*>(name)

// Other libraries can call dlsym before this one's constructors have run.
std::span<const Hook> hooks()
{
    static const Hook all[] = {
        {HOOK(cuGetProcAddress), 0, 12000},
        {HOOK(cuGetProcAddress_v2), 12000},
        {HOOK(cuMemAlloc_v2), 3020},
        {HOOK(cuMemAllocPitch_v2), 3020},
        {HOOK(cuMemHostAlloc)},
        {HOOK(cuMemAllocHost_v2), 3020},
        {HOOK(cuMemFree_v2), 3020},
        {HOOK(cuMemFreeHost)},
        {HOOK(cuMemFreeAsync_ptsz)},
        {HOOK(cuMemFreeAsync)},
        {HOOK(cuIpcGetMemHandle)},
        {HOOK(cuMemAllocManaged)},
        {HOOK(cuMemAllocAsync_ptsz)},
        {HOOK(cuMemAllocAsync)},
        {HOOK(cuMemCreate)},
        {HOOK(cuArray3DCreate_v2), 3020},
        {HOOK(cuDevicePrimaryCtxRetain)},
        {HOOK(cuCtxCreate_v2), 3020, 11040},
        {HOOK(cuCtxCreate_v3), 11040, 12050},
        {HOOK(cuCtxCreate_v4), 12050},
        {HOOK(cuCtxDestroy_v2), 4000},
        {HOOK(cuDevicePrimaryCtxRelease), 0, 11000},
        {HOOK(cuDevicePrimaryCtxRelease_v2), 11000},
        {HOOK(cuDevicePrimaryCtxReset), 0, 11000},
        {HOOK(cuDevicePrimaryCtxReset_v2), 11000},
    };
    return all;
}

#undef HOOK

void* replacementOfExport(std::string_view name, void* found)
{
    const auto hook = std::ranges::find(hooks(), name, &Hook::name);
    return found && hook != hooks().end() ? hook->replacement : found;
}

void* replacementOf(std::string_view plainName, int version, cuuint64_t flags, void* found)
{
    const bool hasStreamForEachThread =
        (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0;
    const auto hook = std::ranges::find_if(hooks(), [&](const Hook& each) {
        return each.name.substr(0, each.name.find('_')) == plainName && version >= each.firstVersion
               && version < each.endVersion
               && (hasStreamForEachThread || !each.name.ends_with("_ptsz"));
    });
    return found && hook != hooks().end() ? hook->replacement : found;
}

} // namespace

extern "C" {

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags)
{
    const CUresult result = SLICEWISE_REAL(cuGetProcAddress)(name, function, version, flags);
    if (result == CUDA_SUCCESS)
        *function = replacementOf(name, version, flags, *function);
    return result;
}

CUresult cuGetProcAddress_v2(const char* name, void** function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status)
{
    const CUresult result =
        SLICEWISE_REAL(cuGetProcAddress_v2)(name, function, version, flags, status);
    if (result == CUDA_SUCCESS)
        *function = replacementOf(name, version, flags, *function);
    return result;
}

// What RTLD_NEXT and RTLD_DEFAULT find depends on who asks, which the C library reads from the
// return address. So the last call must be compiled as a jump, and this file is always optimised.
void* dlsym(void* handle, const char* name) noexcept
{
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT && name[0] == 'c' && name[1] == 'u')
        return replacementOfExport(name, realDlsym()(handle, name));
    return realDlsym()(handle, name);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
