#include "ui/image_view.h"

#include "ui/theme.h"

#include <QMouseEvent>
#include <QOpenGLExtraFunctions>

namespace slicewise {
namespace {

// Black, and the brightness per unit. A constant plane is flat: black if it is 0, else mid-grey.
QVector2D contrastFor(Range<float> range)
{
    if (range.low < range.high)
        return {range.low, static_cast<float>(1 / (double(range.high) - range.low))};
    if (range.low == range.high && range.low != 0)
        return {0, 0.5F / range.low};
    return {0, 1};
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
    m_drawing.reset();
    doneCurrent();
}

void ImageView::refresh()
{
    const auto newest = m_pane.peek();
    if (newest && (!m_frame || m_frame->serial != newest->serial))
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

QRectF ImageView::placement() const
{
    return m_viewport.placement(sizes());
}

Viewport::Sizes ImageView::sizes() const
{
    const QSizeF pane = size() * devicePixelRatioF();
    return {pane, m_frame ? QSizeF(m_frame->shape.width, m_frame->shape.height) : pane};
}

void ImageView::initializeGL()
{
    m_drawing = std::make_unique<Drawing>();
    m_drawing->program.addShaderFromSourceFile(QOpenGLShader::Vertex, ":/shaders/picture.vert");
    m_drawing->program.addShaderFromSourceFile(QOpenGLShader::Fragment, ":/shaders/picture.frag");
    m_drawing->program.link();
    m_drawing->vertices.create();
}

void ImageView::paintGL()
{
    QOpenGLFunctions* gl = context()->functions();
    gl->glClearColor(pictureBackground.redF(), pictureBackground.greenF(),
                     pictureBackground.blueF(), 1);
    gl->glClear(GL_COLOR_BUFFER_BIT);
    const auto previous = std::exchange(m_frame, m_pane.takeNewest());
    if (!m_frame)
        return;
    draw(*m_frame);
    m_pane.markDrawn();
    if (!previous || previous->serial != m_frame->serial)
        emit newFrameDrawn();
}

void ImageView::draw(const Frame& frame)
{
    const QSizeF pane = sizes().pane;
    const QRectF place = placement();
    // A very thin plane still gets one pixel.
    const QRect covered =
        QRectF(place.topLeft(), place.size().expandedTo({1, 1})).intersected({{}, pane}).toRect();
    const QVector2D texelsPerPixel(
        static_cast<float>(frame.shape.width / place.width() / frame.layout.stepX),
        static_cast<float>(-frame.shape.height / place.height() / frame.layout.stepY));
    const auto samplesFor = [](float texels) {
        constexpr float most = 6;
        return static_cast<int>(std::clamp(std::ceil(std::abs(texels) - 0.01F), 1.0F, most));
    };

    QOpenGLFunctions* gl = context()->functions();
    QOpenGLShaderProgram& program = m_drawing->program;
    const QOpenGLVertexArrayObject::Binder binder(&m_drawing->vertices);
    program.bind();
    program.setUniformValue("topLeft", QPointF(place.left(), pane.height() - place.top()));
    program.setUniformValue("texelsPerPixel", texelsPerPixel);
    program.setUniformValue("contrast", contrastFor(frame.range));
    program.setUniformValue("isColour", frame.layout.channels > 1);
    gl->glUniform2i(program.uniformLocation("samples"), samplesFor(texelsPerPixel.x()),
                    samplesFor(texelsPerPixel.y()));
    gl->glBindTexture(GL_TEXTURE_2D, frame.texture);
    // At a fractional scale, the viewport that Qt sets can be a pixel short.
    gl->glViewport(0, 0, static_cast<int>(pane.width()), static_cast<int>(pane.height()));
    gl->glEnable(GL_SCISSOR_TEST);
    gl->glScissor(covered.left(),
                  static_cast<int>(pane.height()) - covered.top() - covered.height(),
                  covered.width(), covered.height());
    gl->glDrawArrays(GL_TRIANGLES, 0, 3);
    gl->glDisable(GL_SCISSOR_TEST);
    gl->glBindTexture(GL_TEXTURE_2D, 0);
    program.release();
}

void ImageView::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
}

void ImageView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF from = std::exchange(m_dragFrom, event->position());
    m_viewport.pan((event->position() - from) * devicePixelRatioF(), sizes());
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    fit();
}

void ImageView::wheelEvent(QWheelEvent* event)
{
    constexpr double oneNotch = 120;
    m_viewport.zoomAbout(event->position() * devicePixelRatioF(),
                         std::pow(1.25, event->angleDelta().y() / oneNotch), sizes());
}

} // namespace slicewise
