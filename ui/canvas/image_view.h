#pragma once

#include "gpu/display/frame_exchange.h"
#include "ui/canvas/picture_renderer.h"
#include "ui/canvas/viewport.h"

#include <QOpenGLPaintDevice>
#include <QOpenGLWidget>

namespace slicewise {

// Draws the newest frame of one pane, from its lowest value to its highest. Drag pans, the wheel
// zooms, and a double click fits.
class ImageView : public QOpenGLWidget {
    Q_OBJECT

public:
    // The pane and the viewport must outlive the view.
    ImageView(FrameExchange& pane, Viewport& viewport);
    ~ImageView() override;

    // Repaints if the pane has a frame that has not been drawn, or has been cleared.
    void refresh();

    virtual void zoomBy(double factor);
    virtual void panBy(QPointF fractionOfPane);
    virtual void showActualSize();
    virtual void fit() { m_viewport.fit(); }

    const std::optional<Frame>& frame() const { return m_frame; }
    // Where the frame is drawn, in device pixels.
    QRectF placement() const { return placementOf(m_frame.value_or(Frame())); }
    virtual PictureStyle pictureStyle() const;

signals:
    void newFrameDrawn();

protected:
    virtual Posture posture() const { return {}; }
    virtual double pixelHeight() const { return 1; } // In widths of the source's pixel.
    // From the device pixels of placements to the widget's own coordinates.
    QTransform placementToWidget() const;
    // Where the frame's whole source would be.
    virtual QRectF sourcePlacement() const { return m_viewport.placement(sizes()); }
    QRectF placementOf(const Frame& frame) const;
    Viewport::Sizes sizes() const;

    // The clip is a fraction of the width.
    void draw(const Frame& frame, const PictureStyle& style, double clipLeft = 0,
              double clipRight = 1);
    virtual std::optional<Frame> takeNewest() { return m_pane.takeNewest(); }
    virtual void drawPictures() { draw(*m_frame, pictureStyle()); }
    virtual void annotate() { }
    // Gives annotate() its painter. While the window is grabbed, a painter on the widget itself
    // would write behind the picture.
    std::unique_ptr<QPainter> beginAnnotating();

    void initializeGL() override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void panFrom(QPointF from, QPointF to);

    FrameExchange& m_pane;
    Viewport& m_viewport;
    std::unique_ptr<PictureRenderer> m_renderer;
    std::unique_ptr<QOpenGLPaintDevice> m_canvas;
    std::optional<Frame> m_frame;
    QPointF m_dragFrom;
};

} // namespace slicewise
