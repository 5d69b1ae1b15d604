#include "app/mex/arrays.h"

#include <algorithm>
#include <array>
#include <limits>

namespace slicewise::mex {
namespace {

// By slicewise_type.
constexpr std::array classes{mxUINT8_CLASS,  mxINT8_CLASS,  mxUINT16_CLASS, mxINT16_CLASS,
                             mxUINT32_CLASS, mxINT32_CLASS, mxSINGLE_CLASS, mxDOUBLE_CLASS};

std::int32_t checkedLength(std::size_t length)
{
    if (length < 1 || length > std::numeric_limits<std::int32_t>::max())
        throw Refusal("size", "The array is empty, or has a dimension that is too long.");
    return static_cast<std::int32_t>(length);
}

mxArray* emptyStruct()
{
    return mxCreateStructMatrix(1, 1, 0, nullptr);
}

void addField(mxArray* record, const char* name, mxArray* value)
{
    mxSetFieldByNumber(record, 0, mxAddField(record, name), value);
}

template <class Number>
void addNumber(mxArray* record, const char* name, Number value)
{
    addField(record, name, mxCreateDoubleScalar(static_cast<double>(value)));
}

} // namespace

slicewise_planes planesOf(const mxArray* array)
{
    if (mxIsClass(array, "gpuArray"))
        throw Refusal("type", "A gpuArray is not accepted. Push ordinary arrays: the handle keeps "
                              "the data on the GPU.");
    const auto* found =
        std::ranges::find(classes, mxIsLogical(array) ? mxUINT8_CLASS : mxGetClassID(array));
    if (found == classes.end() || mxIsComplex(array) || mxIsSparse(array)) {
        const char* const quality = found == classes.end() ? ""
                                    : mxIsComplex(array)   ? "complex "
                                                           : "sparse ";
        throw Refusal("type", std::string("The array is ") + quality + mxGetClassName(array)
                                  + ". It must be real and full: double, single, logical or an "
                                    "integer of up to 32 bits.");
    }
    slicewise_planes planes{};
    planes.width = checkedLength(mxGetDimensions(array)[0]);
    planes.height = checkedLength(mxGetDimensions(array)[1]);
    planes.count = checkedLength(mxGetNumberOfElements(array) / planes.width / planes.height);
    planes.samples = 1;
    planes.type = static_cast<std::int32_t>(found - classes.begin());
    planes.data = mxGetData(array);
    return planes;
}

mxArray* makeArray(const slicewise_planes& planes)
{
    std::array<mwSize, 3> lengths{mwSize(planes.width), mwSize(planes.height),
                                  mwSize(planes.count)};
    return mxCreateUninitNumericArray(planes.count > 1 ? 3 : 2, lengths.data(),
                                      classes.at(planes.type), mxREAL);
}

std::string textOf(const mxArray* array, const char* what)
{
    char* const characters =
        mxIsChar(array) && mxGetM(array) <= 1 ? mxArrayToString(array) : nullptr;
    if (!characters)
        throw Refusal("type",
                      std::string(what) + " must be one row of characters, in single quotes.");
    std::string text(characters); // If this throws, MATLAB frees them itself.
    mxFree(characters);
    return text;
}

mxArray* structOf(const slicewise_counters& counters, const char* backend)
{
    mxArray* const times = emptyStruct();
    addNumber(times, "call_ms", counters.call_ms);
    addNumber(times, "allocate_ms", counters.allocate_ms);
    addNumber(times, "upload_ms", counters.upload_ms);
    addNumber(times, "compute_ms", counters.compute_ms);
    addNumber(times, "download_ms", counters.download_ms);
    mxArray* const stats = emptyStruct();
    addField(stats, "backend", mxCreateString(backend));
    addNumber(stats, "slices", counters.planes);
    addNumber(stats, "allocations", counters.allocations);
    addNumber(stats, "frees", counters.frees);
    addNumber(stats, "bytes_uploaded", counters.bytes_uploaded);
    addNumber(stats, "bytes_downloaded", counters.bytes_downloaded);
    addNumber(stats, "peak_bytes", counters.peak_bytes);
    addField(stats, "times", times);
    return stats;
}

} // namespace slicewise::mex
