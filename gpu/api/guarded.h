#pragma once

#include "gpu/api/slicewise.h"
#include "gpu/core/error.h"

#include <array>
#include <cstdio>
#include <string>

namespace slicewise {

// What keeps exceptions and null pointers from crossing the C interface.

// Not a string: reporting a lack of memory must not need any.
inline thread_local std::array<char, 1024> lastError{};

inline slicewise_status failWith(slicewise_status status, const char* message) noexcept
{
    std::snprintf(lastError.data(), lastError.size(), "%s", message);
    return status;
}

template <class Action>
slicewise_status guarded(Action action) noexcept
{
    try {
        action();
        return SLICEWISE_OK;
    } catch (const UsageError& error) {
        return failWith(SLICEWISE_REFUSED, error.what());
    } catch (const OutOfMemory& error) {
        return failWith(SLICEWISE_OUT_OF_MEMORY, error.what());
    } catch (const std::bad_alloc& error) {
        return failWith(SLICEWISE_OUT_OF_MEMORY, messageOf(error));
    } catch (const DeviceUnavailable& error) {
        return failWith(SLICEWISE_UNAVAILABLE, error.what());
    } catch (const std::exception& error) {
        return failWith(SLICEWISE_FAILED, error.what());
    } catch (...) {
        return failWith(SLICEWISE_FAILED, "slicewise failed, and does not know why.");
    }
}

template <class T>
T& required(T* pointer, const char* name)
{
    if (!pointer)
        throw UsageError(std::string("The pointer to the ") + name + " is null.");
    return *pointer;
}

} // namespace slicewise
