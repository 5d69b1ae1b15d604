#pragma once

#include "app/io/descriptor.h"
#include "gpu/core/error.h"

#include <mutex>
#include <vector>

namespace slicewise {

// Helpers are forked from a small process, which this starts. Call it before there are threads or
// large buffers. Otherwise the first helper does.
void prepareHelpers();

// In a helper: ends it if the call under way takes more processor time than this. Waiting for a
// slow disk does not count.
void limitHelperTime(double seconds);

struct HelperCrashed : Error {
    HelperCrashed() : Error("A helper process stopped.") { }
};

// Processes for libraries that may abort on a damaged file. They are copies of this program, so
// they know its functions by address. They end with the pool.
class HelperPool {
public:
    // It must not throw, and may keep things in static variables.
    using Function = std::string (*)(const std::string& request);

    // Any thread may call this. It takes the helper that was used last, or starts one if all are
    // busy. Throws HelperCrashed.
    std::string call(Function function, const std::string& request);

private:
    Descriptor takeHelper();

    std::mutex m_mutex;
    std::vector<Descriptor> m_idle;
};

} // namespace slicewise
