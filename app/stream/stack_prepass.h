#pragma once

#include "app/stream/streamed_pass.h"
#include "gpu/engine/prepass.h"

namespace slicewise {

// Takes a stack through the passes that a recipe's steps ask for, a little at a time.
class StackPrepass {
public:
    // The device must outlive it.
    StackPrepass(Device& device, SourcePointer source, Recipe recipe, Strategy strategy);

    // Works for about this long.
    void advance(std::chrono::milliseconds length);

    bool isDone() const { return m_prepass.isDone(); }
    // How far the current pass has come, from 0 to 1.
    double share() const { return m_pass ? double(m_pass->planesDone()) / m_pass->planes() : 0; }
    const Recipe& recipe() const { return m_prepass.recipe(); }

private:
    Device& m_device;
    SourcePointer m_source;
    Strategy m_strategy;
    Prepass m_prepass;
    std::optional<StreamedPass> m_pass;
};

} // namespace slicewise
