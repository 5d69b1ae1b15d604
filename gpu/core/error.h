#pragma once

#include <stdexcept>

namespace slicewise {

// The message of every Error is a sentence for the user that names the thing and the cause.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct UsageError : Error {
    using Error::Error;
};

struct InputError : Error {
    using Error::Error;
};

struct OutputError : Error {
    using Error::Error;
};

// A kernel that the user has written does not compile, or has failed its trial.
struct KernelError : Error {
    using Error::Error;
};

struct DeviceError : Error {
    using Error::Error;
};

struct DeviceUnavailable : DeviceError {
    using DeviceError::DeviceError;
};

// Every later call on the device will fail too, until the program is started again.
struct DeviceLost : DeviceError {
    using DeviceError::DeviceError;
};

struct OutOfMemory : DeviceError {
    using DeviceError::DeviceError;
};

inline const char* messageOf(const std::exception& error)
{
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return "There is not enough memory. Lower the output size or take fewer slices.";
    return error.what();
}

} // namespace slicewise
