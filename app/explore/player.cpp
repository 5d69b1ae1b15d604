#include "app/explore/player.h"

#include "app/explore/explorer.h"

#include <utility>

namespace slicewise {

Player::Player(Explorer& explorer) : m_explorer(explorer)
{
    m_timer.setTimerType(Qt::PreciseTimer);
    m_timer.setInterval(4);
    connect(&m_timer, &QTimer::timeout, this, &Player::tick);
}

void Player::setPlaying(bool wanted)
{
    if (wanted && !isPlaying() && m_explorer.stack().planes > 1) {
        m_lastTick = Clock::now();
        m_due = 0;
        m_timer.start();
    } else if (!wanted) {
        m_timer.stop();
    }
    emit playingChanged();
}

void Player::tick()
{
    const ViewState& view = m_explorer.view();
    const auto now = Clock::now();
    m_due += Seconds(now - std::exchange(m_lastTick, now)).count() * view.framesPerSecond;
    if (!view.dropsFrames) {
        m_due = std::min(m_due, 1.5); // Lost time is not made up for.
        if (m_drawn != shownPlanes(view, m_explorer.stack())[0])
            return;
    }
    const auto frames = static_cast<std::int64_t>(m_due);
    m_due -= static_cast<double>(frames);
    const StackAxis axis = m_explorer.activeAxis();
    m_explorer.moveTo(
        axis, static_cast<int>((m_explorer.placeOn(axis) + frames) % m_explorer.lengthOf(axis)));
}

} // namespace slicewise
