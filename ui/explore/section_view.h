#pragma once

#include "ui/explore/pane_view.h"

namespace slicewise {

// The stack's depth in widths of its planes, by its voxel size if that is known.
double depthOf(const StackInfo& stack);

// The XZ view below a pane or the YZ view beside it, in line with it and at its scale. A click or a
// drag moves the crosshair and the slice.
class SectionView : public LayerView {
    Q_OBJECT

public:
    // The direction is the one in which the slices follow each other.
    SectionView(Explorer& explorer, Viewport& viewport, int side, PaneView& pane,
                Qt::Orientation direction);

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
    double sliceShare() const;

    PaneView& m_pane;
    bool m_isXz;
};

} // namespace slicewise
