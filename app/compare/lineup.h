#pragma once

#include "app/compare/recording.h"

namespace slicewise {

// The two lanes that a live race starts with.
std::vector<Strategy> usualPair();

// The named strategies of the lanes' families, followed by the custom ones among the lanes.
std::vector<Strategy> allStrategiesWith(const std::vector<Strategy>& lanes);

// Compare's part of a workspace, a saved comparison or an experiment.
struct ComparePart {
    std::vector<Strategy> lanes; // If there are none, the window keeps its own.
    std::optional<Recording> recording = {};
};

// Which strategies the lanes hold, and whether their figures come from a recording.
class Lineup {
public:
    const std::vector<Strategy>& strategies() const { return m_strategies; }
    // Null in a live race.
    const Recording* recording() const { return m_isReplaying ? &*m_recording : nullptr; }
    // The recording that a change has left, until another input is opened. Null if there is none.
    const Recording* leftRecording() const
    {
        return m_recording && !m_isReplaying ? &*m_recording : nullptr;
    }

    // Follows the opening of an input, which forgets any earlier recording.
    void adopt(const ComparePart& part);
    // A strategy that the recording lacks leaves the recording.
    void setStrategies(std::vector<Strategy> strategies);
    void leaveRecording();
    // There must be a left recording.
    void returnToRecording();

private:
    std::vector<Strategy> m_strategies = usualPair();
    std::optional<Recording> m_recording;
    bool m_isReplaying = false;
};

} // namespace slicewise
