#pragma once

#include "gpu/core/reading.h"

#include <QTimer>

namespace slicewise {

class Explorer;

// Moves the explorer along its active axis, round and round.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(Explorer& explorer);

    bool isPlaying() const { return m_timer.isActive(); }
    void setPlaying(bool wanted);

    // Unless frames are dropped, playing goes on only from a plane that has been on the screen.
    void noteDrawn(int plane) { m_drawn = plane; }

signals:
    void playingChanged();

private:
    void tick();

    Explorer& m_explorer;
    QTimer m_timer;
    Clock::time_point m_lastTick;
    double m_due = 0; // In frames.
    int m_drawn = -1;
};

} // namespace slicewise
