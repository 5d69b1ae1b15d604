#pragma once

#include "gpu/core/buffer.h"
#include "gpu/recipe/plan.h"

#include <vector>

namespace slicewise {

// Gives launches the arrays of a plan. One plane that serves every slice is uploaded here, once.
class HeldArrays {
public:
    // The resource and the queue must outlive it.
    HeldArrays(Device& device, MemoryResource& memory, Queue& queue, Layout layout);

    // Uploads the planes that it lacks, and waits for that. The buffers stay for other plans.
    void prepare(const Plan& plan);

    // The extras with those arrays added, valid until the next call. streamed(index) gives the
    // planes of an array that comes with the slices.
    template <class Streamed>
    Extras complete(const Plan& plan, Extras extras, Streamed streamed)
    {
        m_views.resize(plan.arrays.size());
        for (int i = 0; i < std::ssize(m_views); ++i) {
            if (plan.arrays[i])
                m_views[i] = plan.arrays[i]->isStreamed() ? streamed(i) : heldAt(i);
        }
        extras.arrays = m_views.data();
        extras.arrayCount = static_cast<int>(m_views.size());
        extras.firstPlane = 0;
        return extras;
    }

    std::size_t bytes() const;
    std::size_t bytesFor(const Plan& plan) const;

private:
    struct Entry {
        Buffer buffer;
        std::shared_ptr<const ArrayPlanes> source = {};
        Batch uploaded = {};
    };

    bool needsUpload(const ArrayPlanes& array) const;
    Batch heldAt(int index) const;

    Place m_place;
    MemoryResource& m_memory;
    Queue& m_queue;
    Layout m_layout;
    std::vector<Entry> m_entries;
    std::vector<Batch> m_views;
};

// The places among the recipe's arrays of those that must be uploaded whenever the slices are.
std::vector<int> arraysUploadedBy(const Plan& plan);

} // namespace slicewise
