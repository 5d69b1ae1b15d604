#pragma once

#include "gpu/core/device.h"
#include "gpu/core/error.h"

#include <set>
#include <utility>
#include <vector>

namespace slicewise::test {

// Logs calls and fails on demand. It computes nothing and has no timings.
class RecordingDevice final : public Device {
public:
    std::vector<std::string> log;
    std::set<std::byte*> liveBlocks;
    int badFrees = 0;
    int failingCall = -1; // An index into the log. Frees cannot fail.
    bool fuses = true;

    const Capabilities& capabilities() const override { return m_capabilities; }
    std::unique_ptr<MemoryResource> memory() override { return std::make_unique<Memory>(*this); }
    std::unique_ptr<Queue> queue() override { return std::make_unique<LoggingQueue>(*this); }
    std::unique_ptr<Event> event() override { return std::make_unique<NoEvent>(); }

    std::unique_ptr<Kernel> prepare(Stages stages) override
    {
        if (stages.size() > 1 && !fuses)
            return nullptr;
        constexpr std::array names{"gray", "resize", "edges", "clear", "reduce", "convert"};
        auto kernel = std::make_unique<NamedKernel>();
        for (const Stage& stage : stages)
            kernel->name.append(kernel->name.empty() ? "" : "+")
                .append(names.at(stage.step.index()));
        return kernel;
    }

    // The calls since the last time, separated by spaces.
    std::string takeLog()
    {
        std::string text;
        for (const std::string& call : std::exchange(log, {}))
            text.append(text.empty() ? "" : " ").append(call);
        return text;
    }

private:
    struct NamedKernel final : Kernel {
        std::string name;
    };

    struct NoEvent final : Event {
        double secondsSince(const Event& /*earlier*/) const override { return 0; }
    };

    struct Memory final : MemoryResource {
        explicit Memory(RecordingDevice& owner) : device(owner) { }
        std::size_t pitchFor(std::size_t rowBytes, Layout) const override { return rowBytes; }

        Block allocate(std::size_t bytes, Lifetime, Queue&) override
        {
            device.record("allocate");
            return {*device.liveBlocks.insert(new std::byte).first, bytes};
        }

        void deallocate(const Block& block, Queue&) noexcept override
        {
            device.log.emplace_back("free");
            if (device.liveBlocks.erase(block.data) == 1)
                delete block.data;
            else
                ++device.badFrees;
        }

        RecordingDevice& device;
    };

    struct LoggingQueue final : Queue {
        explicit LoggingQueue(RecordingDevice& owner) : device(owner) { }

        void copy(const Batch&, const Batch& to) override
        {
            device.record(to.first.place == Place::Device ? "upload" : "download");
        }

        void launch(Kernel& kernel, const Batch&, const Batch&, std::byte*) override
        {
            device.record(static_cast<NamedKernel&>(kernel).name);
        }

        void mark(Event&) override { device.record("mark"); }
        void wait() override { device.record("wait"); }

        RecordingDevice& device;
    };

    void record(const std::string& call)
    {
        log.push_back(call);
        if (std::ssize(log) - 1 == failingCall)
            throw DeviceError("Failed on demand in " + call);
    }

    Capabilities m_capabilities{"recording", "Recorder", Place::Device, 1 << 30, 1 << 20};
};

} // namespace slicewise::test
