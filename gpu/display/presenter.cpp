#include "gpu/display/presenter.h"

#include "gpu/core/error.h"
#include "gpu/core/reading.h"
#include "gpu/display/gl.h"
#include "gpu/engine/pipeline.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace slicewise {

void Presenter::setWriter(TextureWriterFactory makeWriter)
{
    if (std::exchange(m_makeWriter, makeWriter) == makeWriter)
        return;
    for (Slot& slot : m_slots)
        slot.writer.reset();
}

void Presenter::forgetSizes()
{
    for (Slot& slot : m_slots)
        slot.mayShrink = true;
}

bool Presenter::setInView(const Region& region, int paneSide)
{
    m_paneSide = paneSide;
    m_inView = region;
    const auto frame = m_exchange.peek();
    return frame
           && !frame->layout.coversSameAs(
               textureLayoutFor(frame->shape, frame->caption.isComposite, region, paneSide));
}

void Presenter::take(const Batch& results, Queue& queue)
{
    const Plane plane = results[results.count - 1];
    const TextureLayout layout =
        textureLayoutFor(plane.shape, m_caption.isComposite, m_inView, m_paneSide);
    const int index = m_exchange.acquire();
    Slot& slot = m_slots[index];
    const bool mayShrink = std::exchange(slot.mayShrink, false);
    const bool startsAfresh = !slot.texture || (mayShrink && slot.texture->dwarfs(layout));
    if (startsAfresh || !slot.writer || !slot.texture->suits(layout)) {
        const TextureLayout storage = startsAfresh ? layout : slot.texture->grownFor(layout);
        slot.writer.reset(); // CUDA must let go of a texture before it is deleted.
        slot.texture = std::make_unique<Texture>(storage);
        slot.writer = m_makeWriter(*slot.texture);
    }
    queue.wait();
    const auto start = Clock::now();
    const Range<float> range = slot.writer->write(plane, layout, queue);
    glFinish(); // The widget draws in another context, which is not ordered after this one.
    m_lastSeconds = secondsSince(start);
    m_unpublished = {index,
                     {slot.texture->name(), layout, plane.shape, range, m_caption, ++m_serial}};
    if (!m_holdsBack)
        release();
}

void Presenter::release()
{
    m_holdsBack = false;
    if (const auto ready = std::exchange(m_unpublished, std::nullopt))
        m_exchange.publish(ready->first, ready->second);
}

void checkRoundTrip(Device& device, TextureWriterFactory makeWriter)
{
    const HostStack ramp({37, 11, 1, PixelType::Float32}, 1);
    const std::span values(ramp[0].row<float>(0), ramp.shape().elements());
    std::iota(values.begin(), values.end(), 1.0F);

    FrameExchange exchange;
    Presenter presenter(exchange, makeWriter);
    Pipeline pipeline(device, {}, {});
    pipeline.push(ramp.batch(), presenter);
    pipeline.drain();
    if (!std::ranges::equal(texelsOf(*exchange.peek()), values))
        throw DeviceError("A test picture came back from OpenGL with other pixels.");
}

} // namespace slicewise
