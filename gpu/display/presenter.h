#pragma once

#include "gpu/core/sink.h"
#include "gpu/display/frame_exchange.h"
#include "gpu/display/texture_writer.h"

namespace slicewise {

// Shows the last plane of each batch in one pane, through persistent textures. It needs a current
// GL context throughout.
class Presenter final : public Sink {
public:
    Presenter(FrameExchange& exchange, TextureWriterFactory makeWriter)
        : m_exchange(exchange), m_makeWriter(makeWriter)
    {
    }
    ~Presenter() override { m_exchange.clear(); }

    void setCaption(const FrameCaption& caption) { m_caption = caption; }
    void setWriter(TextureWriterFactory makeWriter);
    // For new work. Each texture is made again if its next picture would leave most of it idle.
    void forgetSizes();
    // True if the last picture is too large to be held whole, and should now be taken again.
    // Once it knows the pane's longer side, it writes no more than that can show.
    bool setInView(const Region& region, int paneSide = 0);
    void take(const Batch& results, Queue& queue) override;
    // Keeps what it takes from the pane until release(), so that two panes can change together.
    void holdBack() { m_holdsBack = true; }
    void release();

    // How long the last finished result took to get into its texture.
    double lastSeconds() const { return m_lastSeconds; }

private:
    struct Slot {
        std::unique_ptr<Texture> texture;
        std::unique_ptr<TextureWriter> writer;
        bool mayShrink = false;
    };

    FrameExchange& m_exchange;
    TextureWriterFactory m_makeWriter;
    std::array<Slot, FrameExchange::slotCount> m_slots;
    FrameCaption m_caption;
    Region m_inView;
    int m_paneSide = 0;
    bool m_holdsBack = false;
    std::optional<std::pair<int, Frame>> m_unpublished; // With its slot.
    std::uint64_t m_serial = 0;
    double m_lastSeconds = 0;
};

// Sends a known plane from the device through such a writer and reads it back from OpenGL.
// Throws DeviceError if that fails or the pixels differ.
void checkRoundTrip(Device& device, TextureWriterFactory makeWriter);

} // namespace slicewise
