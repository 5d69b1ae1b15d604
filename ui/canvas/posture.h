#pragma once

#include <QSizeF>
#include <QTransform>

namespace slicewise {

// How a picture is turned on the screen. Pan and zoom know only the picture as it is stored, in a
// pane that is turned back with it.
struct Posture {
    bool mirrorsX = false; // These two are of the stored picture, and come first.
    bool mirrorsY = false;
    bool swapsAxes = false;

    QSizeF turned(QSizeF size) const { return swapsAxes ? size.transposed() : size; }

    // From the pane as it is stored to one of this size on the screen.
    QTransform toScreen(QSizeF pane) const
    {
        const QSizeF stored = turned(pane);
        const QTransform mirror(mirrorsX ? -1 : 1, 0, 0, mirrorsY ? -1 : 1,
                                mirrorsX ? stored.width() : 0, mirrorsY ? stored.height() : 0);
        return swapsAxes ? mirror * QTransform(0, 1, 1, 0, 0, 0) : mirror;
    }
};

} // namespace slicewise
