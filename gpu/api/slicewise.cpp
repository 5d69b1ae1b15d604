#include "gpu/api/slicewise.h"

#include "gpu/api/session.h"
#include "gpu/core/error.h"

#include <cstdio>
#include <cstring>

using namespace slicewise;

// NOLINTBEGIN(readability-identifier-naming): these are the header's names.
struct slicewise_pipeline : Session {
    using Session::Session;
};
// NOLINTEND(readability-identifier-naming)

namespace {

// Not a string: reporting a lack of memory must not need any.
thread_local std::array<char, 1024> lastError{};

slicewise_status failWith(slicewise_status status, const char* message) noexcept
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

std::span<slicewise_planes> outputsAt(slicewise_planes* first, int count)
{
    return {&required(first, "output"), static_cast<std::size_t>(std::max(count, 0))};
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
slicewise_status slicewise_create(const char* options, slicewise_pipeline** pipeline)
{
    return guarded([&] {
        required(pipeline, "pipeline") = nullptr;
        const SessionOptions parsed = parseSessionOptions(&required(options, "options"));
        const CardScope card(parsed.device);
        *pipeline = new slicewise_pipeline(parsed);
    });
}

void slicewise_destroy(slicewise_pipeline* pipeline)
{
    if (!pipeline)
        return;
    const CardScope card(pipeline->choice());
    delete pipeline;
}

const char* slicewise_backend(const slicewise_pipeline* pipeline)
{
    return pipeline ? pipeline->backend().c_str() : nullptr;
}

int slicewise_output_count(const slicewise_pipeline* pipeline)
{
    return pipeline ? pipeline->outputCount() : 0;
}

slicewise_status slicewise_output_size(const slicewise_pipeline* pipeline,
                                       const slicewise_planes* input, int level,
                                       slicewise_planes* output)
{
    return guarded([&] {
        required(output, "output") =
            required(pipeline, "pipeline").outputFor(required(input, "input"), level);
    });
}

slicewise_status slicewise_run(slicewise_pipeline* pipeline, const slicewise_planes* input,
                               slicewise_planes* outputs, int output_count, void* stream)
{
    return guarded([&] {
        required(pipeline, "pipeline")
            .run(required(input, "input"), outputsAt(outputs, output_count), stream);
    });
}

slicewise_status slicewise_accumulate(slicewise_pipeline* pipeline, const slicewise_planes* input,
                                      void* stream)
{
    return guarded(
        [&] { required(pipeline, "pipeline").accumulate(required(input, "input"), stream); });
}

slicewise_status slicewise_fetch(slicewise_pipeline* pipeline, slicewise_planes* outputs,
                                 int output_count, void* stream)
{
    return guarded(
        [&] { required(pipeline, "pipeline").fetch(outputsAt(outputs, output_count), stream); });
}

slicewise_status slicewise_reset(slicewise_pipeline* pipeline)
{
    return guarded([&] { required(pipeline, "pipeline").reset(); });
}

slicewise_status slicewise_read_counters(const slicewise_pipeline* pipeline,
                                         slicewise_counters* counters, size_t size)
{
    return guarded([&] {
        const slicewise_counters& known = required(pipeline, "pipeline").counters();
        std::memset(&required(counters, "counters"), 0, size);
        std::memcpy(counters, &known, std::min(size, sizeof(known)));
    });
}

const char* slicewise_last_error()
{
    return lastError.data();
}

const char* slicewise_version()
{
    return SLICEWISE_VERSION;
}
// NOLINTEND(readability-identifier-naming)
