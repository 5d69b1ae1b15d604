#pragma once

#include "gpu/display/frame_exchange.h"
#include "ui/viewport.h"

#include <QOpenGLShaderProgram>
#include <QOpenGLVertexArrayObject>
#include <QOpenGLWidget>

namespace slicewise {

// Draws the newest frame of one pane. Drag pans, the wheel zooms, and a double click fits.
class ImageView : public QOpenGLWidget {
    Q_OBJECT

public:
    // Both must outlive the view.
    ImageView(FrameExchange& pane, Viewport& viewport);
    ~ImageView() override;

    // Repaints if the pane has a frame that has not been drawn.
    void refresh();

    void zoomBy(double factor);
    void showActualSize();
    void fit() { m_viewport.fit(); }

    const std::optional<Frame>& frame() const { return m_frame; }
    // Where the frame is drawn, in device pixels.
    QRectF placement() const;

signals:
    void newFrameDrawn();

protected:
    void initializeGL() override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Drawing {
        QOpenGLShaderProgram program;
        QOpenGLVertexArrayObject vertices; // Empty, but a core profile draws nothing without one.
    };

    Viewport::Sizes sizes() const;
    void draw(const Frame& frame);

    FrameExchange& m_pane;
    Viewport& m_viewport;
    std::unique_ptr<Drawing> m_drawing;
    std::optional<Frame> m_frame;
    QPointF m_dragFrom;
};

} // namespace slicewise
