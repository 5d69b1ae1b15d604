#pragma once

#include "ui/canvas/image_view.h"
#include "ui/shell/view_switcher.h"

#include <QElapsedTimer>
#include <QLabel>
#include <QStatusBar>

namespace slicewise {

// The device, how pictures reach the screen, and how fast.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    StatusLine(WindowModel& model, const ViewSwitcher& views);

    // The frame rate counts the times that the window reached the screen with a new picture in it.
    void countFramesOf(ImageView* picture);

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    void showMachine();
    void showPace();

    const Worker& m_worker;
    const ViewSwitcher& m_views;
    QLabel* m_device;
    QLabel* m_display;
    QLabel* m_pace;
    QLabel* m_frameRate;
    bool m_hasNewPicture = false;
    int m_frames = 0;
    QElapsedTimer m_counting;
};

} // namespace slicewise
