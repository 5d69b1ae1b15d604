#include "ui/canvas/image_view.h"

#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QOpenGLFunctions>
#include <QPainter>

namespace slicewise {
namespace {

// Qt's paint devices share one engine, which makes its buffers anew for each change of context, and
// two offscreen surfaces to free the old ones. A device keeps its own if it finds that one busy.
std::unique_ptr<QOpenGLPaintDevice> makeCanvasWithOwnEngine()
{
    QOpenGLPaintDevice other(1, 1);
    const QPainter onSharedEngine(&other);
    auto canvas = std::make_unique<QOpenGLPaintDevice>();
    canvas->paintEngine();
    return canvas;
}

} // namespace

ImageView::ImageView(FrameExchange& pane, Viewport& viewport) : m_pane(pane), m_viewport(viewport)
{
    setMinimumSize(120, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setFocusPolicy(Qt::ClickFocus);
    setCursor(Qt::OpenHandCursor);
    connect(&viewport, &Viewport::changed, this, qOverload<>(&QWidget::update));
}

ImageView::~ImageView()
{
    makeCurrent();
    m_canvas.reset();
    m_renderer.reset();
    doneCurrent();
}

void ImageView::refresh()
{
    const auto newest = m_pane.peek();
    if (newest.has_value() != m_frame.has_value() || (newest && m_frame->serial != newest->serial))
        update();
}

void ImageView::zoomBy(double factor)
{
    m_viewport.zoomAbout(QRectF({}, sizes().pane).center(), factor, sizes());
}

void ImageView::showActualSize()
{
    m_viewport.showActualSize(sizes());
}

void ImageView::panBy(QPointF fractionOfPane)
{
    panFrom({fractionOfPane.x() * width(), fractionOfPane.y() * height()}, {});
}

void ImageView::panFrom(QPointF from, QPointF to)
{
    const QTransform back = placementToWidget().inverted();
    m_viewport.pan(back.map(to) - back.map(from), sizes());
}

QTransform ImageView::placementToWidget() const
{
    const double ratio = devicePixelRatioF();
    return posture().toScreen(size() * ratio) * QTransform::fromScale(1 / ratio, 1 / ratio);
}

PictureStyle ImageView::pictureStyle() const
{
    PictureStyle style;
    if (m_frame)
        style.limits[0] = {m_frame->range.low, m_frame->range.high};
    return style;
}

QRectF ImageView::placementOf(const Frame& frame) const
{
    const QRectF source = sourcePlacement();
    const Region& extent = frame.caption.extent;
    return {source.left() + extent.left * source.width(),
            source.top() + extent.top * source.height(), extent.width * source.width(),
            extent.height * source.height()};
}

Viewport::Sizes ImageView::sizes() const
{
    const QSizeF pane = posture().turned(size() * devicePixelRatioF());
    if (!m_frame)
        return {pane, pane};
    const Region& extent = m_frame->caption.extent;
    return {pane, QSizeF(m_frame->shape.width / extent.width,
                         m_frame->shape.height / extent.height * pixelHeight())
                      * m_frame->caption.coarseness};
}

void ImageView::initializeGL()
{
    m_renderer = std::make_unique<PictureRenderer>();
    m_canvas = makeCanvasWithOwnEngine();
}

void ImageView::paintGL()
{
    QOpenGLFunctions* gl = context()->functions();
    gl->glClearColor(pictureBackground.redF(), pictureBackground.greenF(),
                     pictureBackground.blueF(), 1);
    gl->glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    const auto previous = std::exchange(m_frame, takeNewest());
    if (!m_frame)
        return;
    drawPictures();
    m_pane.markDrawn();
    annotate();
    if (!previous || previous->serial != m_frame->serial)
        emit newFrameDrawn();
}

void ImageView::draw(const Frame& frame, const PictureStyle& style, double clipLeft,
                     double clipRight)
{
    const QSizeF pane = size() * devicePixelRatioF();
    m_renderer->draw(
        frame, style, placementOf(frame), pane,
        {clipLeft * pane.width(), 0, (clipRight - clipLeft) * pane.width(), pane.height()},
        posture());
}

std::unique_ptr<QPainter> ImageView::beginAnnotating()
{
    m_canvas->setSize(size() * devicePixelRatioF());
    m_canvas->setDevicePixelRatio(devicePixelRatioF());
    auto painter = std::make_unique<QPainter>(m_canvas.get());
    painter->setFont(font());
    return painter;
}

void ImageView::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
}

void ImageView::mouseMoveEvent(QMouseEvent* event)
{
    panFrom(std::exchange(m_dragFrom, event->position()), event->position());
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    fit();
}

void ImageView::wheelEvent(QWheelEvent* event)
{
    constexpr double oneNotch = 120;
    m_viewport.zoomAbout(placementToWidget().inverted().map(event->position()),
                         std::pow(1.25, event->angleDelta().y() / oneNotch), sizes());
}

} // namespace slicewise
