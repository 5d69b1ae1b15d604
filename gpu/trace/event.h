#pragma once

#include "gpu/inject/records.h"

#include <optional>

namespace slicewise::watch {

inline double inSeconds(Nanoseconds time)
{
    return static_cast<double>(time) * 1e-9;
}

// A call with the work that it gave the GPU.
struct Event {
    Call call;
    std::optional<Work> work = {};
    // An asynchronous copy and a wait straight after it are one blocking copy, as libraries write
    // it.
    Nanoseconds returnsAt = 0;
    bool isPartOfCopy = false;

    bool is(WorkKind kind) const
    {
        return call.action == Action::Copy && work && work->kind == kind;
    }
    // The host may be far ahead of the GPU, and then it is the work that sets the pace.
    Nanoseconds time() const { return work ? work->start : call.start; }
    bool isHostCopy() const { return is(WorkKind::Upload) || is(WorkKind::Download); }
};

} // namespace slicewise::watch
