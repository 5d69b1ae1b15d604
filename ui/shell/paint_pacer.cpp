#include "ui/shell/paint_pacer.h"

#include <QCoreApplication>
#include <QWidget>

namespace slicewise {

PaintPacer::PaintPacer(QWidget& window)
{
    m_due.setSingleShot(true);
    m_due.setTimerType(Qt::PreciseTimer);
    m_due.callOnTimeout([&window] {
        QEvent request(QEvent::UpdateRequest);
        QCoreApplication::sendEvent(&window, &request);
    });
}

bool PaintPacer::putsOff(bool awaitsPicture)
{
    constexpr std::chrono::milliseconds patience(10);
    m_hasPutOff = awaitsPicture && !m_hasPutOff;
    if (m_hasPutOff)
        m_due.start(patience);
    else
        m_due.stop();
    return m_hasPutOff;
}

void PaintPacer::notePicture()
{
    if (m_due.isActive())
        m_due.start(0);
}

} // namespace slicewise
