#pragma once

#include "tests/support/environment.h"
#include "tests/support/stacks.h"

#include <slicewise.h>

namespace slicewise::test {

using ApiPipeline = std::unique_ptr<slicewise_pipeline, decltype(&slicewise_destroy)>;

inline ApiPipeline create(const std::string& options)
{
    slicewise_pipeline* pipeline = nullptr;
    if (slicewise_create(
            (options + " --backend " + backendNames.nameOf(backendUnderTest())).c_str(), &pipeline)
        != SLICEWISE_OK)
        qFatal("%s", slicewise_last_error());
    return {pipeline, slicewise_destroy};
}

inline slicewise_counters countersOf(const ApiPipeline& pipeline)
{
    slicewise_counters counters{};
    slicewise_read_counters(pipeline.get(), &counters, sizeof(counters));
    return counters;
}

inline QString outcomeOf(slicewise_status status)
{
    return status == SLICEWISE_OK ? QString()
                                  : QString::number(status) + ": " + slicewise_last_error();
}

// A caller's planes, with gaps between rows and planes that hold a pattern.
class CallerBuffer {
public:
    CallerBuffer(Device& device, Place place, const Shape& shape, int count, int gap)
        : m_queue(device.queue()),
          m_memory(device.memory(place == Place::Host ? MemoryKind::Pageable : MemoryKind::Plain)),
          m_buffer(*m_memory, *m_queue, place, Lifetime::Brief)
    {
        const std::size_t pitch = shape.rowBytes() + gap * sizeOf(shape.type);
        const std::size_t stride = pitch * (shape.height + (gap > 0));
        m_bytes.assign(stride * count, pattern);
        m_view = {{m_bytes.data(), shape, pitch}, count, stride};
        planes = {m_buffer.reserveBytes(m_bytes.size()),
                  pitch,
                  stride,
                  shape.width,
                  shape.height,
                  shape.samples,
                  count,
                  static_cast<int>(shape.type),
                  static_cast<int>(place)};
        transfer(m_view.first.data, Place::Host, planes.data, place);
    }

    CallerBuffer(Device& device, Place place, const Stack& stack, int gap)
        : CallerBuffer(device, place, hostStackOf({stack[0]}).shape(),
                       static_cast<int>(stack.size()), gap)
    {
        for (int i = 0; i < m_view.count; ++i)
            fillPlane(m_view[i], stack[i]);
        transfer(m_view.first.data, Place::Host, planes.data, place);
    }

    // The first rows, columns and planes. Nothing if any other byte has changed.
    Stack read(int width, int height, int count)
    {
        transfer(planes.data, static_cast<Place>(planes.place), m_view.first.data, Place::Host);
        Stack stack;
        for (int i = 0; i < count; ++i) {
            Plane corner = m_view[i];
            corner.shape.width = width;
            corner.shape.height = height;
            stack.push_back(imageOf(corner));
            for (int y = 0; y < height; ++y)
                std::fill_n(corner.row(y), corner.shape.rowBytes(), pattern);
        }
        return std::ranges::count(m_bytes, pattern) == std::ssize(m_bytes) ? stack : Stack();
    }

    Stack read() { return read(planes.width, planes.height, planes.count); }

    slicewise_planes planes{};

private:
    static constexpr std::byte pattern{0xA5};

    void transfer(void* from, Place source, void* to, Place target)
    {
        const Shape all{static_cast<int>(m_bytes.size()), 1};
        m_queue->copy({{static_cast<std::byte*>(from), all, all.bytes(), source}},
                      {{static_cast<std::byte*>(to), all, all.bytes(), target}});
        m_queue->wait();
    }

    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<MemoryResource> m_memory;
    Buffer m_buffer;
    std::vector<std::byte> m_bytes;
    Batch m_view;
};

inline Shape shapeOf(const slicewise_planes& planes)
{
    return {planes.width, planes.height, planes.samples, static_cast<PixelType>(planes.type)};
}

} // namespace slicewise::test

#define VERIFY_OK(call) QCOMPARE(outcomeOf(call), QString())
