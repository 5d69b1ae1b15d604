#include "gpu/steps/kernel/kernel_text.h"

#include "gpu/core/arithmetic.h"
#include "gpu/expression/cuda_types.h"

#include <sstream>

namespace slicewise {
namespace {

using Role = KernelArgument::Role;

constexpr const char* typesText = R"(
// Where pixels lie. Rows are pitch bytes apart, and the samples of a colour pixel follow each other.
template <class T>
struct Plane {
    T* data;
    size_t pitch;
    int width, height, samples;
    SLICEWISE_CHECK_FIELDS_OF_PLANE

    __device__ T* row(int y SLICEWISE_LINE) const
    {
        SLICEWISE_CHECK(y, 0, 0);
        return (T*)((char*)data + pitch * y);
    }

    __device__ T& operator()(int y, int x, int sample = 0 SLICEWISE_LINE) const
    {
        SLICEWISE_CHECK(y, x, sample);
        return row(y)[x * samples + sample];
    }
};

// One of the recipe's arrays, of any type: the plane that goes with this slice.
struct Array {
    const char* data;
    size_t pitch;
    int width, height, samples, type;
    size_t pixelStep;
    SLICEWISE_CHECK_FIELDS

    template <class T>
    __device__ T as(int y, int x, int sample = 0 SLICEWISE_LINE) const
    {
        SLICEWISE_CHECK(y, x, sample);
        const char* pixel = data + pitch * y + pixelStep * x;
        if (type == 6)
            return ((const float*)pixel)[sample];
        switch (type) {
        case 0: return ((const unsigned char*)pixel)[sample];
        case 1: return ((const signed char*)pixel)[sample];
        case 2: return ((const unsigned short*)pixel)[sample];
        case 3: return ((const short*)pixel)[sample];
        case 4: return ((const unsigned*)pixel)[sample];
        case 5: return ((const int*)pixel)[sample];
        default: return ((const double*)pixel)[sample];
        }
    }

    __device__ Real operator()(int y, int x, int sample = 0 SLICEWISE_LINE) const
    {
        SLICEWISE_CHECK(y, x, sample);
        return as<Real>(y, x, sample);
    }
};
)";

// A stray index is noted as a StrayIndex, and the access goes to the first pixel instead.
constexpr const char* checksText = R"(
#define SLICEWISE_LINE , int line = __builtin_LINE()
#define SLICEWISE_CHECK_FIELDS int* strayIndex; int argument;
#define SLICEWISE_CHECK_FIELDS_OF_PLANE int type; size_t pixelStep; SLICEWISE_CHECK_FIELDS
#define SLICEWISE_CHECK(y, x, sample) slicewiseCheck(*this, y, x, sample, line)
template <class Planar>
__device__ void slicewiseCheck(const Planar& plane, int& y, int& x, int& sample, int line)
{
    if (unsigned(y) < plane.height && unsigned(x) < plane.width && unsigned(sample) < plane.samples)
        return;
    if (atomicExch(plane.strayIndex, 1) == 0) {
        const int note[] = {plane.argument, y, x, sample, plane.width, plane.height, line};
        for (int i = 0; i < 7; ++i)
            plane.strayIndex[1 + i] = note[i];
    }
    y = x = sample = 0;
}
template <class Planar>
__device__ void slicewiseCheck(const Planar& plane, int& y, int&& x, int&& sample, int line)
{
    slicewiseCheck(plane, y, x, sample, line);
}
)";

// NVRTC has none of the C library's headers. These are the parts of them that kernels often use.
constexpr const char* standardText = R"(
typedef unsigned char uint8_t; typedef signed char int8_t;
typedef unsigned short uint16_t; typedef short int16_t;
typedef unsigned uint32_t; typedef int int32_t;
typedef unsigned long uint64_t; typedef long int64_t;
namespace std {
using ::uint8_t; using ::int8_t; using ::uint16_t; using ::int16_t; using ::uint32_t; using ::int32_t;
using ::uint64_t; using ::int64_t; using ::size_t;
}
#define M_PI 3.14159265358979323846
#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FC00000)
#define FLT_MAX 3.40282347e38f
#define FLT_EPSILON 1.19209290e-7f
#define DBL_MAX 1.7976931348623157e308
)";

std::string aliasesFor(PixelType input)
{
    return "using In = " + cudaTypeOf(input) + "; // The pixels that reach the step.\nusing Real = "
           + cudaTypeOf(realTypeFor(input)) + "; // The type to compute them in.\n";
}

std::string typeTextOf(const UsersKernelOp::Bound& bound)
{
    const Role role = bound.argument.role;
    if (role == Role::Input || role == Role::Output)
        return (role == Role::Input ? "Plane<const " : "Plane<") + cudaTypeOf(bound.type) + ">";
    return role == Role::Array ? "Array" : cudaTypeOf(bound.type);
}

} // namespace

std::string kernelHeaderFor(PixelType stepInput)
{
    constexpr std::string_view lineArgument = " SLICEWISE_LINE";
    std::string text = aliasesFor(stepInput);
    std::istringstream lines(typesText);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t at = line.find(lineArgument); at != std::string::npos)
            line.erase(at, lineArgument.size());
        if (line.find("SLICEWISE_CHECK") == std::string::npos)
            text += line + "\n";
    }
    return text;
}

RuntimeSource runtimeSourceOf(const UsersKernelOp& op, IndexChecks checks)
{
    RuntimeSource source{op.source->text, op.source->function, op.fileName, standardText};
    source.prelude += checks == IndexChecks::On ? aliasesFor(op.stepInput) + checksText + typesText
                                                : kernelHeaderFor(op.stepInput);
    for (const char* header : {"cuda_runtime.h", "cuda.h", "device_launch_parameters.h", "math.h",
                               "cmath", "float.h", "cfloat", "stddef.h", "cstddef", "stdint.h",
                               "cstdint", "stdio.h", "cstdio", "stdlib.h", "cstdlib"})
        source.headers[header] = "";

    // A macro or a missing const could make the real signature differ from the one that was read.
    std::string types;
    for (const UsersKernelOp::Bound& bound : op.arguments)
        types += (types.empty() ? "" : ", ") + typeTextOf(bound);
    source.prelude += "template <class Kernel> constexpr bool slicewiseCanLaunch = false;\n"
                      "template <> constexpr bool slicewiseCanLaunch<void("
                      + types + ")> = true;\n";
    source.text += "\n\nstatic_assert(slicewiseCanLaunch<decltype(" + op.source->function
                   + ")>,\n    \"the kernel must take (" + types + ")\");\n";
    return source;
}

} // namespace slicewise
