#include "ui/volume/volume_pane.h"

#include <QMouseEvent>
#include <QPainter>

#include <numbers>
#include <utility>

namespace slicewise {
namespace {

// From Okabe and Ito's set, like the colours of phases.
const std::array<QColor, 3> axisColours{
    {{0xD5, 0x5E, 0x00}, {0x00, 0x9E, 0x73}, {0x56, 0xB4, 0xE9}}};

QPointF projected(const Vector3d& any, const Camera& camera)
{
    return {any.dot(camera.right), any.dot(camera.down)};
}

// The centre stays near enough for the volume to be found again.
void moveCentre(Camera& camera, QPointF distance)
{
    camera.centre = camera.centre + camera.right * distance.x() + camera.down * distance.y();
    camera.centre = camera.centre * std::min(1.0, 1 / camera.centre.length());
}

} // namespace

VolumePane::VolumePane(VolumeController& controller, Viewport& viewport)
    : ImageView(controller.pane(), viewport), m_controller(controller)
{
    setObjectName("volume");
    setAccessibleName(tr("Volume"));
    setFocusPolicy(Qt::StrongFocus);
    connect(&controller, &VolumeController::reported, this, qOverload<>(&QWidget::update));
}

// The size is told here, since a move to another screen changes it without a resize.
void VolumePane::paintGL()
{
    const QSize size = sizes().pane.toSize();
    m_controller.setPaneSize(size.width(), size.height());
    ImageView::paintGL();
}

PictureStyle VolumePane::pictureStyle() const
{
    PictureStyle style;
    style.limits[0] = {0, 255};
    return style;
}

void VolumePane::zoomBy(double factor)
{
    zoomAbout(QRectF(rect()).center(), factor);
}

void VolumePane::zoomAbout(QPointF anchor, double factor)
{
    m_controller.edit([&](VolumeState& state) {
        Camera& camera = state.camera;
        const QPointF offset = anchor - QRectF(rect()).center();
        const QPointF before = offset / camera.pixelsPerUnit(width(), height());
        camera.zoom = std::clamp(camera.zoom * factor, Camera::leastZoom, Camera::mostZoom);
        moveCentre(camera, before - offset / camera.pixelsPerUnit(width(), height()));
    });
}

void VolumePane::panBy(QPointF fractionOfPane)
{
    pan({-fractionOfPane.x() * width(), -fractionOfPane.y() * height()});
}

void VolumePane::pan(QPointF distance)
{
    m_controller.edit([&](VolumeState& state) {
        moveCentre(state.camera, -distance / state.camera.pixelsPerUnit(width(), height()));
    });
}

// The voxel's finest side gets one of the screen's pixels.
void VolumePane::showActualSize()
{
    const auto& layout = m_controller.report().layout;
    if (!layout)
        return;
    const Vector3d& sides = layout->pixelSides;
    const QSizeF pane = sizes().pane;
    zoomBy(layout->extent().length() / std::min({sides.x, sides.y, sides.z})
           / m_controller.state().camera.pixelsPerUnit(pane.width(), pane.height()));
}

void VolumePane::fit()
{
    m_controller.edit([](VolumeState& state) {
        state.camera.centre = {};
        state.camera.zoom = 1;
    });
}

const Camera& VolumePane::shownCamera() const
{
    return frame() ? m_controller.cameraOf(frame()->caption.request) : m_controller.state().camera;
}

QPointF VolumePane::toWidget(const Vector3d& shares) const
{
    const Camera& camera = shownCamera();
    const Vector3d extent = m_controller.report().layout.value().extent();
    const Vector3d place = (shares - Vector3d{0.5, 0.5, 0.5}) * extent * (1 / extent.length());
    return QRectF(rect()).center()
           + projected(place - camera.centre, camera) * camera.pixelsPerUnit(width(), height());
}

std::optional<ScaleBar> VolumePane::scaleBar() const
{
    const auto& layout = m_controller.report().layout;
    if (!layout || !m_controller.state().showsScaleBar)
        return std::nullopt;
    return scaleBarFor(layout->extent().length() / shownCamera().pixelsPerUnit(width(), height()),
                       layout->unit, std::min(width(), height()));
}

void VolumePane::annotate()
{
    const auto& layout = m_controller.report().layout;
    if (!layout)
        return;
    const auto painter = beginAnnotating();
    painter->setRenderHint(QPainter::Antialiasing);
    if (m_controller.state().showsBox) {
        drawBox(*painter);
        drawAxes(*painter);
    }
    if (const auto bar = scaleBar())
        drawScaleBar(*painter, *bar, QRectF(rect()).bottomLeft());
    if (const Binning& bin = layout->bin; !(bin == Binning())) {
        drawTag(*painter,
                tr("Coarser: %1 x %2 x %3 voxels as one").arg(bin.x).arg(bin.y).arg(bin.z), rect(),
                Qt::AlignTop | Qt::AlignLeft);
    }
}

// An edge is faint if both of its faces look away.
void VolumePane::drawBox(QPainter& painter) const
{
    const VolumeState& state = m_controller.state();
    const Vector3d forward = shownCamera().forward();
    for (int edge = 0; edge < 12; ++edge) {
        const int axis = edge / 4;
        Vector3d from = state.clipFrom;
        bool isBehind = true;
        for (int i = 0; i < 2; ++i) {
            const int other = (axis + 1 + i) % 3;
            const bool isHigh = (edge >> i) % 2 == 1;
            from[other] = isHigh ? state.clipTo[other] : from[other];
            isBehind = isBehind && (forward[other] > 0) == isHigh;
        }
        Vector3d to = from;
        to[axis] = state.clipTo[axis];
        painter.setPen(QPen(QColor(255, 255, 255, isBehind ? 36 : 110), 1));
        painter.drawLine(toWidget(from), toWidget(to));
    }
}

void VolumePane::drawAxes(QPainter& painter) const
{
    const double length = 2.0 * fontMetrics().height();
    const std::string& sides = m_controller.patientSides();
    const std::string letters =
        !sides.empty() && m_controller.report().layout.value().hasSourceSides ? sides : "xyz";
    const QPointF origin = QRectF(rect()).bottomRight() - QPointF(1.7, 1.7) * length;
    for (int axis = 0; axis < 3; ++axis) {
        Vector3d direction;
        direction[axis] = length;
        const QPointF tip = projected(direction, shownCamera());
        if (tip.manhattanLength() < length / 4) // It points at the eye, or away.
            continue;
        painter.setPen(QPen(axisColours[axis], 2));
        painter.drawLine(origin, origin + tip);
        const QPointF label = origin + tip * (1 + 0.3 * length / std::hypot(tip.x(), tip.y()));
        painter.drawText(QRectF(label, label), Qt::AlignCenter | Qt::TextDontClip,
                         QChar(letters[axis]));
    }
}

void VolumePane::mousePressEvent(QMouseEvent* event)
{
    m_dragFrom = event->position();
}

void VolumePane::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF distance = event->position() - std::exchange(m_dragFrom, event->position());
    const QPointF share = distance / std::min(width(), height());
    if (event->buttons() != Qt::LeftButton || event->modifiers() & Qt::ShiftModifier)
        return pan(distance);
    m_controller.edit([&](VolumeState& state) {
        if (event->modifiers() & Qt::ControlModifier)
            state.cutNearSide(-share.y());
        else
            state.camera =
                state.camera.turned(std::numbers::pi * share.x(), std::numbers::pi * share.y());
    });
}

void VolumePane::wheelEvent(QWheelEvent* event)
{
    const double notches = event->angleDelta().y() / 120.0;
    if (event->modifiers() & Qt::ControlModifier)
        m_controller.edit([&](VolumeState& state) { state.cutNearSide(0.02 * notches); });
    else
        zoomAbout(event->position(), std::pow(1.25, notches));
}

} // namespace slicewise
