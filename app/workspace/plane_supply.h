#pragma once

#include "app/workspace/job.h"
#include "app/workspace/open_stack.h"

namespace slicewise {

// Brings the planes that a view asks for to where kernels run, through the caches on the host and
// the device, and fetches ahead in the direction of travel.
class PlaneSupply {
public:
    // The stack must outlive it.
    PlaneSupply(Workbench& bench, const OpenStack& stack) : m_bench(bench), m_stack(stack) { }

    struct Found {
        std::vector<int> indices;
        std::vector<Batch> planes; // Valid until the next call.
    };

    // These planes, or ones that were asked for earlier and have only now come. So a slow file
    // still shows pictures while the user scrubs. Nothing if neither came in time.
    std::optional<Found> fetch(const std::vector<int>& wanted, std::chrono::milliseconds patience);

    // Uploads one plane that lies ahead. False if none is waiting.
    bool prefetch();

private:
    void aimAt(const std::vector<int>& wanted);
    std::optional<Found> gather(const std::vector<int>& indices,
                                std::chrono::milliseconds patience);
    DeviceCache* deviceCache();

    Workbench& m_bench;
    const OpenStack& m_stack;
    std::vector<int> m_wanted;
    std::vector<int> m_awaited;
    std::vector<int> m_ahead;
    std::vector<SharedPlane> m_held;
};

} // namespace slicewise
