#pragma once

#include "ui/explore/pane_view.h"

namespace slicewise {

// The XZ or YZ view of a pane, at its scale. It is in line with the pane unless a scan would then
// lie on its side. A click or a drag moves the crosshair and the slice, or with the
// tool for lines measures a distance.
class SectionView : public LayerView {
    Q_OBJECT

public:
    // The direction is the one in which the slices follow each other.
    SectionView(Explorer& explorer, Viewport& viewport, int side, PaneView& pane,
                Qt::Orientation direction);

    // Otherwise it is beside the pane.
    bool isBelowPane() const;
    // Whether it is turned so that its depth is longer than the side that it has with the pane.
    bool needsCorner() const;
    // The height that it needs below the pane, or the width beside it, in those of the pane.
    double shareOfPane() const;
    // The length of the line that has been drawn here, or nothing.
    QString rulerText() const;

protected:
    Posture posture() const override;
    QRectF sourcePlacement() const override;
    double wipe() const override;
    void annotate() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    StackAxis axis() const;
    bool isInLine() const;
    double sliceShare() const;

    struct Ruler {
        Line line;
        double through; // The crosshair's place across this view. The ruler goes when that moves.
        bool isDragged = true;
    };

    double crosshairAcross() const;

    PaneView& m_pane;
    std::optional<Ruler> m_ruler;
    bool m_isXz;
};

} // namespace slicewise
