#include "ui/explore/section_view.h"

#include "ui/explore/patient_sides.h"

#include <QMouseEvent>
#include <QPainter>

namespace slicewise {

double depthOf(const StackInfo& stack)
{
    const Calibration& voxel = stack.calibration;
    if (stack.axes.z == 1) // Time has no length, so it gets what looks well.
        return std::clamp(static_cast<double>(stack.axes.t) / stack.shape.width, 0.25, 1.0);
    return stack.axes.z * (voxel.x > 0 && voxel.z > 0 ? voxel.z / voxel.x : 1) / stack.shape.width;
}

SectionView::SectionView(Explorer& explorer, Viewport& viewport, int side, PaneView& pane,
                         Qt::Orientation direction)
    : LayerView(explorer, viewport, side,
                direction == Qt::Vertical ? &SidePanes::xz : &SidePanes::yz),
      m_pane(pane),
      m_isXz(direction == Qt::Vertical)
{
    setObjectName(pane.objectName() + (m_isXz ? "XZ" : "YZ"));
    setAccessibleName(m_isXz ? tr("XZ view") : tr("YZ view"));
    setMinimumSize(40, 40);
    setCursor(Qt::CrossCursor);
    connect(&pane, &PaneView::placed, this, qOverload<>(&QWidget::update), Qt::QueuedConnection);
}

StackAxis SectionView::axis() const
{
    return explorer().stack().axes.z > 1 ? StackAxis::Slice : StackAxis::Frame;
}

double SectionView::sliceShare() const
{
    return (explorer().placeOn(axis()) + 0.5) / explorer().lengthOf(axis());
}

Posture SectionView::posture() const
{
    return m_isXz ? postureOf(explorer().stack(), 0, 2) : postureOf(explorer().stack(), 2, 1);
}

// What is too deep for the widget moves as the slice does, so that all of it can be reached.
QRectF SectionView::sourcePlacement() const
{
    const StackInfo& stack = explorer().stack();
    const QRectF slice = m_pane.sourcePlacement();
    const Calibration& voxel = stack.calibration;
    const double rowsPerColumn = voxel.x > 0 && voxel.y > 0 ? voxel.x / voxel.y : 1;
    const double depth =
        depthOf(stack)
        * (m_isXz ? slice.width()
                  : slice.height() * stack.shape.width / stack.shape.height * rowsPerColumn);
    const double room = m_isXz ? sizes().pane.height() : sizes().pane.width();
    const double start = std::round((room - depth) * (depth < room ? 0.5 : sliceShare()));
    return m_isXz ? QRectF(slice.left(), start, slice.width(), depth)
                  : QRectF(start, slice.top(), depth, slice.height());
}

// The view beside the pane shows whichever side the crosshair is on.
double SectionView::wipe() const
{
    const ViewState& view = explorer().view();
    return m_isXz != posture().swapsAxes
               ? view.wipe
               : m_pane.toWidget(view.crosshair).x() < view.wipe * m_pane.width();
}

void SectionView::annotate()
{
    const Point crosshair = explorer().view().crosshair;
    const QPointF at =
        toWidget(m_isXz ? Point{crosshair.x, sliceShare()} : Point{sliceShare(), crosshair.y});
    const QRectF seen = QRectF(toWidget({0, 0}), toWidget({1, 1})).normalized().intersected(rect());
    const auto painter = beginAnnotating();
    painter->setOpacity(0.7);
    drawOutlined(
        *painter,
        {{seen.left(), at.y(), seen.right(), at.y()}, {at.x(), seen.top(), at.x(), seen.bottom()}},
        crosshairColour);
    painter->setOpacity(1);
    if (const std::string sides = explorer().patientSidesOf(side());
        !sides.empty() && axis() == StackAxis::Slice)
        drawPatientSides(*painter, rect(), posture(), sides[m_isXz ? 0 : 2], sides[m_isXz ? 2 : 1]);
    drawTag(*painter, QString(m_isXz ? "X" : "Y") + (axis() == StackAxis::Slice ? "Z" : "T"),
            rect(), Qt::AlignTop | Qt::AlignLeft);
}

void SectionView::mouseMoveEvent(QMouseEvent* event)
{
    const Point at = toSource(event->position());
    explorer().edit([&](ViewState& view) {
        (m_isXz ? view.crosshair.x : view.crosshair.y) = std::clamp(m_isXz ? at.x : at.y, 0.0, 1.0);
    });
    explorer().moveTo(
        axis(), qFloor(std::clamp(m_isXz ? at.y : at.x, 0.0, 1.0) * explorer().lengthOf(axis())));
}

void SectionView::wheelEvent(QWheelEvent* event)
{
    const int turn = event->angleDelta().y();
    explorer().moveTo(axis(), explorer().placeOn(axis()) + (turn < 0) - (turn > 0));
}

} // namespace slicewise
