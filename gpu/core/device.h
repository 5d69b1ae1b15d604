#pragma once

#include "gpu/core/stage.h"

#include <memory>
#include <string>

namespace slicewise {

struct Capabilities {
    std::string backend; // "cuda" or "cpu"
    std::string name;
    Place place = Place::Host;   // Where kernels expect their planes.
    std::size_t memoryBytes = 0; // All of it, not what is free.
    std::size_t batchBytes = 0;  // Buffers for a batch of slices should stay below this.
};

// One or more stages, ready to launch. Kernels never wait.
class Kernel {
public:
    virtual ~Kernel() = default;
    virtual std::size_t scratchBytesPerPlane() const { return 0; }
};

// A point in a queue's work, on the device's clock.
class Event {
public:
    virtual ~Event() = default;
    // The queue must have passed both events.
    virtual double secondsSince(const Event& earlier) const = 0;
};

// Work runs in order, and may still be running when a call returns. On the device it may write the
// padding between the rows of its target.
class Queue {
public:
    virtual ~Queue() = default;
    virtual void copy(const Batch& from, const Batch& to) = 0;
    virtual void launch(Kernel& kernel, const Batch& in, const Batch& out, std::byte* scratch) = 0;
    virtual void mark(Event& event) = 0;
    virtual void wait() = 0;
    // The cudaStream_t of a CUDA queue.
    virtual void* nativeHandle() { return nullptr; }
};

enum class Layout { Packed, Pitched };
enum class Lifetime { Brief, Long };

struct Block {
    std::byte* data = nullptr;
    std::size_t bytes = 0;
};

class MemoryResource {
public:
    virtual ~MemoryResource() = default;
    virtual std::size_t pitchFor(std::size_t rowBytes, Layout layout) const = 0;
    virtual Block allocate(std::size_t bytes, Lifetime lifetime, Queue& queue) = 0;
    virtual void deallocate(const Block& block, Queue& queue) noexcept = 0;
};

// CUDA, the CPU, or a recording in tests. It never sees a Strategy, and one thread uses it.
class Device {
public:
    virtual ~Device() = default;
    virtual const Capabilities& capabilities() const = 0;
    virtual std::unique_ptr<MemoryResource> memory() = 0;
    virtual std::unique_ptr<Queue> queue() = 0;
    virtual std::unique_ptr<Event> event() = 0;
    // Null if these stages cannot be fused. A single stage always succeeds.
    virtual std::unique_ptr<Kernel> prepare(Stages stages) = 0;
};

} // namespace slicewise
