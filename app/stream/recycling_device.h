#pragma once

#include "gpu/core/device.h"

#include <map>

namespace slicewise {

// Another device, whose lasting buffers pass from one run to the next in place of being freed and
// allocated again.
class RecyclingDevice final : public Device {
public:
    // The device must outlive it, and it must outlive its own memory resources.
    explicit RecyclingDevice(Device& inner) : m_inner(inner), m_queue(inner.queue()) { }
    ~RecyclingDevice() override { freeAll(); }
    RecyclingDevice(const RecyclingDevice&) = delete;
    RecyclingDevice& operator=(const RecyclingDevice&) = delete;

    // Offers the last run's buffers to the next, and frees those that the last did not need. All
    // work on them must have ended.
    void recycle();
    // Freeing waits for the device, so this is safe after a run that has failed.
    void freeAll();

    const Capabilities& capabilities() const override { return m_inner.capabilities(); }
    std::size_t freeBytes() const override;
    std::unique_ptr<MemoryResource> memory(MemoryKind kind) override;
    std::shared_ptr<Voxels> voxels(const Shape& slice, int depth) override
    {
        return m_inner.voxels(slice, depth);
    }
    std::unique_ptr<Queue> queue() override { return m_inner.queue(); }
    std::unique_ptr<Event> event(EventUse use) override { return m_inner.event(use); }
    KernelPointer prepare(const Stage& stage, const Preparation& how) override
    {
        return m_inner.prepare(stage, how);
    }
    Table tabulate(std::span<const Task> tasks) override { return m_inner.tabulate(tasks); }

private:
    class Memory;

    struct Store {
        std::unique_ptr<MemoryResource> memory;
        std::vector<Block> spare;
        std::vector<Block> retired; // Given back in this run, and perhaps still in use.
    };

    void release(Store& store, std::vector<Block>& blocks);

    Device& m_inner;
    std::unique_ptr<Queue> m_queue;
    std::map<MemoryKind, Store> m_stores;
};

} // namespace slicewise
