#pragma once

#include <mex.h>
#include <slicewise.h>

#include <stdexcept>
#include <string>

namespace slicewise::mex {

// It becomes the MATLAB error slicewise:KIND.
struct Refusal : std::runtime_error {
    Refusal(const char* errorKind, const std::string& message)
        : std::runtime_error(message), kind(errorKind)
    {
    }

    const char* kind;
};

// An array's columns are the rows of the planes, and all further dimensions are slices.
slicewise_planes planesOf(const mxArray* array);

// Not filled in. It has those planes' size and type.
mxArray* makeArray(const slicewise_planes& planes);

std::string textOf(const mxArray* array, const char* what);

mxArray* structOf(const slicewise_counters& counters, const char* backend);

} // namespace slicewise::mex
