#pragma once

#include <cuda.h>

namespace slicewise::watch {

// The C library's dlsym, which this library's own hides.
using Dlsym = void* (*)(void*, const char*) noexcept;
Dlsym realDlsym() noexcept;

// From the driver that the program has loaded, by the name under which the driver exports it.
void* driverSymbol(const char* name);

template <class Function>
struct DriverFunction;

template <class... Arguments>
struct DriverFunction<CUresult(Arguments...)> {
    explicit DriverFunction(const char* name)
        : function(reinterpret_cast<CUresult (*)(Arguments...)>(driverSymbol(name)))
    {
    }

    CUresult operator()(Arguments... arguments) const
    {
        return function ? function(arguments...) : CUDA_ERROR_NOT_FOUND;
    }

    CUresult (*function)(Arguments...);
};

} // namespace slicewise::watch

// The driver's own function of that name, and not the one that this library puts in its place.
#define SLICEWISE_REAL(name)                                                                       \
    []() -> const auto&                                                                            \
    {                                                                                              \
        static const slicewise::watch::DriverFunction<decltype(name)> drivers(#name);              \
        return drivers;                                                                            \
    }                                                                                              \
    ()
