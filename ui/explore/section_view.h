#pragma once

#include "ui/explore/pane_view.h"

namespace slicewise {

// The XZ or YZ view of a pane, at its scale. It is in line with the pane unless a scan would then
// lie on its side. A click or a drag moves the crosshair and the slice.
class SectionView : public LayerView {
    Q_OBJECT

public:
    // The direction is the one in which the slices follow each other.
    SectionView(Explorer& explorer, Viewport& viewport, int side, PaneView& pane,
                Qt::Orientation direction);

    // Otherwise it is beside the pane.
    bool isBelowPane() const;
    // The height that it needs below the pane, or the width beside it, in those of the pane.
    double shareOfPane() const;

protected:
    Posture posture() const override;
    QRectF sourcePlacement() const override;
    double wipe() const override;
    void annotate() override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    StackAxis axis() const;
    bool isInLine() const;
    double sliceShare() const;

    PaneView& m_pane;
    bool m_isXz;
};

} // namespace slicewise
