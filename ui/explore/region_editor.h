#pragma once

#include "ui/explore/layer_view.h"

namespace slicewise {

// Draws the regions over one pane, and lets the pointer draw, move and reshape them.
class RegionEditor {
public:
    RegionEditor(Explorer& explorer, const LayerView& pane) : m_explorer(explorer), m_pane(pane) { }

    void paint(QPainter& painter) const;
    bool hasAnythingToPaint() const { return isDrawing() || !m_explorer.view().regions.empty(); }

    // Each returns true if it has used the event.
    bool press(QPointF position);
    bool move(QPointF position);
    bool release();
    bool closePolygon();
    bool takeBackCorner();

    bool isDrawing() const { return m_draft && m_explorer.regions().tool() == m_draft->kind; }

private:
    QPointF inPixels(QPointF position, RegionKind kind) const;
    QTransform toPane() const; // From the source's pixels.
    bool grab(QPointF position);
    void finishDraft();

    struct Drag {
        std::vector<DrawnRegion> before;
        int region;
        int corner; // -1 moves the whole region.
        QPointF from;
    };

    Explorer& m_explorer;
    const LayerView& m_pane;
    std::optional<DrawnRegion> m_draft; // Its last point follows the pointer.
    std::optional<Drag> m_drag;
};

} // namespace slicewise
