#include "gpu/trace/advice.h"

#include <filesystem>

namespace slicewise::watch {
namespace {

std::string allocationAdvice(const Tally& tally, const Origin& origin)
{
    if (origin.isPool)
        return "Let the memory pool keep its blocks: do not empty it or switch it off in the loop.";
    if (tally.memory == Memory::FromPool)
        return "Allocate this once before the loop, or raise the pool's release threshold so that "
               "it keeps its memory.";
    return "Allocate this once before the loop, and use it again in each iteration.";
}

std::string setupAdvice(const Tally& tally, const Origin& origin)
{
    if (tally.action == Action::Ask)
        return "Ask for the device's properties once before the loop, and keep them.";
    const auto has = [&](const char* word) { return origin.api.find(word) != std::string::npos; };
    if (has("Graph"))
        return "Instantiate this graph once before the loop, and update it if its arguments "
               "change.";
    if (has("Module") || has("Library"))
        return "Load this module once before the loop, and keep it.";
    const bool isOfLibrary = !origin.library.empty() && !origin.library.starts_with("cuda");
    return "Create this "
           + std::string(isOfLibrary     ? "handle"
                         : has("Stream") ? "stream"
                         : has("Event")  ? "event"
                         : has("Tex")    ? "texture object"
                                         : "object")
           + " once before the loop, and keep it.";
}

std::string roundTripAdvice(const Circumstances& given)
{
    const std::string where = given.download.places.empty()
                                  ? "earlier"
                                  : "at " + shortPlaceText(given.download.places.front());
    return given.isChangedOnHost ? "If this uploads what the host has made of the download " + where
                                       + ", do that step on the GPU and drop both copies."
                                 : "This uploads what was downloaded " + where
                                       + ", so keep it on the GPU and drop both copies.";
}

} // namespace

std::string adviceFor(const Circumstances& circumstances)
{
    const Tally& tally = circumstances.tally;
    const Origin& origin = circumstances.origin;
    switch (circumstances.kind) {
    case Kind::RepeatedAllocation:
        return allocationAdvice(tally, origin);
    case Kind::RepeatedPinning:
        return "Pin this memory once before the loop, and use it again in each iteration.";
    case Kind::RepeatedSetup:
        return setupAdvice(tally, origin);
    case Kind::PageableCopy:
        return std::string("Keep the host's side of this copy in pinned memory, made once with ")
               + (origin.isPython ? "pin_memory=True or cupyx.empty_pinned." : "cudaMallocHost.");
    case Kind::SmallCopies:
        return "Gather these pieces in one array, and copy that with one call.";
    case Kind::RoundTrip:
        return roundTripAdvice(circumstances);
    case Kind::NeedlessWait:
        if (origin.library == "thrust")
            return "Thrust waits at the end of each algorithm, so give this one the policy "
                   "thrust::cuda::par_nosync.";
        return tally.action == Action::Copy
                   ? "The GPU stands still while this number is fetched, so keep it on the GPU and "
                     "fetch it after the loop, or only now and then."
                   : "Take this wait out of the loop, since the next launch waits for the last one "
                     "by itself.";
    case Kind::Leak:
        return "Each iteration allocates more here and never frees it, so allocate it once before "
               "the loop.";
    }
    return {};
}

std::string shortPlaceText(const Place& place)
{
    return place.file.empty() ? place.function
                              : std::filesystem::path(place.file).filename().string() + ":"
                                    + std::to_string(place.line);
}

} // namespace slicewise::watch
