#pragma once

#include "app/workspace/workspace.h"
#include "ui/canvas/image_view.h"

#include <QElapsedTimer>
#include <QLabel>
#include <QStatusBar>

namespace slicewise {

// The device, how pictures reach the screen, and how fast.
class StatusLine : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusLine(Workspace& workspace);

    // The frame rate counts the times that the window reached the screen with a new picture in it.
    void countFramesOf(ImageView* picture);
    void setView(View view);

protected:
    void timerEvent(QTimerEvent* event) override;

private:
    void showMachine();
    void showPace();

    Workspace& m_workspace;
    View m_view = View::Compare;
    QLabel* m_device;
    QLabel* m_display;
    QLabel* m_pace;
    QLabel* m_frameRate;
    bool m_hasNewPicture = false;
    int m_frames = 0;
    QElapsedTimer m_counting;
};

} // namespace slicewise
