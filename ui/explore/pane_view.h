#pragma once

#include "ui/canvas/annotations.h"
#include "ui/explore/region_editor.h"

namespace slicewise {

// A slice in Explore, with what is drawn over it and can be dragged there.
class PaneView : public LayerView {
    Q_OBJECT

public:
    PaneView(Explorer& explorer, Viewport& viewport, int side);

    // Returns nothing if the pane shows no scale bar.
    std::optional<ScaleBar> scaleBar() const;

    using LayerView::sizes;
    using LayerView::sourcePlacement;

signals:
    void placed();

protected:
    Posture posture() const override;
    double pixelHeight() const override;
    void annotate() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    enum class Handle { Picture, Wipe, Crosshair, LineStart, LineEnd, Region };

    Handle handleAt(QPointF position) const;
    void move(Handle handle, QPointF position);
    bool hasRoomForValues() const;
    bool hasCrosshair() const;
    void reportWhatIsInView();

    RegionEditor m_regions{explorer(), *this};
    Handle m_dragged = Handle::Picture;
    QPointF m_pressedAt;
    QRectF m_lastPlacement;
};

} // namespace slicewise
