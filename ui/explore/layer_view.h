#pragma once

#include "app/explore/explorer.h"
#include "ui/canvas/image_view.h"

namespace slicewise {

// How one side of Explore is drawn now.
PictureStyle styleOf(const Explorer& explorer, int side, const Frame& frame);

// The style in which a result lies over its source.
PictureStyle asOverlay(PictureStyle style, const Frame& frame);

// Draws one side of Explore as the view asks. In a wipe or an overlay, the right side draws the
// left one too.
class LayerView : public ImageView {
    Q_OBJECT

public:
    // The pane is the one of a side's three that the view draws.
    LayerView(Explorer& explorer, Viewport& viewport, int side, FrameExchange* SidePanes::*pane);

    PictureStyle pictureStyle() const override;

    // Between the widget's own coordinates and fractions of the source.
    QPointF toWidget(Point point) const;
    Point toSource(QPointF position) const;

protected:
    Explorer& explorer() const { return m_explorer; }
    int side() const { return m_side; }
    bool showsBothSides() const;

    // The wipe's place as a fraction of this widget's width.
    virtual double wipe() const { return explorer().view().wipe; }
    std::optional<Frame> takeNewest() override;
    void drawPictures() override;

private:
    PictureStyle styleFor(int side, const Frame& frame) const;

    Explorer& m_explorer;
    int m_side;
    FrameExchange& m_leftPane;
    std::optional<Frame> m_leftFrame;
    bool m_isSection;
};

// Lines that can be seen on any picture.
void drawOutlined(QPainter& painter, const QList<QLineF>& lines, const QColor& colour,
                  double width = 1);

inline const QColor crosshairColour(0xF0, 0xE4, 0x42);

} // namespace slicewise
