#pragma once

#include <QTimer>

class QWidget;

namespace slicewise {

// Puts a window's repaint off for a few milliseconds while a new picture is about to come. Drawing
// holds up the worker's textures, so without this every other frame would repeat a picture.
class PaintPacer {
public:
    explicit PaintPacer(QWidget& window);

    // For each UpdateRequest of the window. If it returns true, the request will be sent again.
    bool putsOff(bool awaitsPicture);
    void notePicture();

private:
    QTimer m_due;
    bool m_hasPutOff = false;
};

} // namespace slicewise
