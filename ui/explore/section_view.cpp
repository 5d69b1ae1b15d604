#include "ui/explore/section_view.h"

#include "ui/explore/patient_sides.h"

#include <QMouseEvent>
#include <QPainter>

namespace slicewise {
namespace {

// In widths of the stack's planes, by its voxel size if that is known.
double depthOf(const StackInfo& stack)
{
    const Calibration& voxel = stack.calibration;
    if (stack.axes.z == 1) // Time has no length, so it gets what looks well.
        return std::clamp(static_cast<double>(stack.axes.t) / stack.shape.width, 0.25, 1.0);
    return stack.axes.z * (voxel.x > 0 && voxel.z > 0 ? voxel.z / voxel.x : 1) / stack.shape.width;
}

double heightOf(const StackInfo& stack)
{
    return static_cast<double>(stack.shape.height) / stack.shape.width * pixelHeightOf(stack);
}

} // namespace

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
    connect(&explorer.workspace(), &Workspace::opened, this, [this] { m_ruler.reset(); });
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

bool SectionView::isBelowPane() const
{
    return m_isXz != postureOf(explorer().stack()).swapsAxes;
}

bool SectionView::isInLine() const
{
    return posture().swapsAxes == postureOf(explorer().stack()).swapsAxes;
}

bool SectionView::needsCorner() const
{
    const StackInfo& stack = explorer().stack();
    return !isInLine() && depthOf(stack) > (m_isXz ? 1 : heightOf(stack));
}

// The view gets the stack's own proportions, so that it fits when the slice does.
double SectionView::shareOfPane() const
{
    const StackInfo& stack = explorer().stack();
    const double height = heightOf(stack);
    const double shared = m_isXz ? 1 : height;
    const double other = m_isXz ? height : 1;
    // A thousand slices of no known depth must not crowd out the pane.
    const double most = stack.calibration.z > 0 ? 2.5 : 1;
    return std::clamp((isInLine() ? depthOf(stack) : shared) / other, 0.2, most);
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
    const QSizeF own = sizes().pane;
    const double room = m_isXz ? own.height() : own.width();
    const double start = std::round((room - depth) * (depth < room ? 0.5 : sliceShare()));
    // Along the axis that they share, the middle of this view shows what the pane's does.
    const QSizeF shift = (own - m_pane.sizes().pane) / 2;
    return m_isXz ? QRectF(slice.left() + shift.width(), start, slice.width(), depth)
                  : QRectF(start, slice.top() + shift.height(), depth, slice.height());
}

// A view that does not share the pane's columns shows whichever side the crosshair is on.
double SectionView::wipe() const
{
    const ViewState& view = explorer().view();
    return isBelowPane() && isInLine()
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
    if (const QString length = rulerText(); m_ruler && !length.isEmpty()) {
        drawOutlined(*painter, {{toWidget(m_ruler->line.from), toWidget(m_ruler->line.to)}},
                     Qt::white, 2);
        drawTag(*painter, length, rect(), Qt::AlignTop | Qt::AlignRight);
    }
    QString name = QString(m_isXz ? "X" : "Y") + (axis() == StackAxis::Slice ? "Z" : "T");
    if (const std::string sides = explorer().patientSidesOf(side());
        !sides.empty() && axis() == StackAxis::Slice) {
        drawPatientSides(*painter, seen, posture(), sides[m_isXz ? 0 : 2], sides[m_isXz ? 2 : 1]);
        name = nameOfPlaneAcross(sides[m_isXz ? 1 : 0]);
    }
    drawTag(*painter, name, rect(), Qt::AlignTop | Qt::AlignLeft);
}

double SectionView::crosshairAcross() const
{
    return m_isXz ? explorer().view().crosshair.y : explorer().view().crosshair.x;
}

QString SectionView::rulerText() const
{
    if (!m_ruler || m_ruler->through != crosshairAcross())
        return {};
    const StackInfo& stack = explorer().stack();
    const Calibration& voxel = stack.calibration;
    const double side = m_isXz ? voxel.x : voxel.y;
    const std::string unit = lengthUnitOf(stack);
    const bool isReal = side > 0 && voxel.z > 0 && !unit.empty();
    const double along = (m_isXz ? stack.shape.width : stack.shape.height) * (isReal ? side : 1);
    const double depth = stack.axes.z * (isReal ? voxel.z : 1);
    const auto& [from, to] = m_ruler->line;
    return lengthText(std::hypot((to.x - from.x) * (m_isXz ? along : depth),
                                 (to.y - from.y) * (m_isXz ? depth : along)),
                      isReal ? unit : "voxels");
}

void SectionView::mousePressEvent(QMouseEvent* event)
{
    const Point at = toSource(event->position());
    m_ruler.reset();
    if (explorer().regions().tool() == RegionKind::Line && axis() == StackAxis::Slice)
        m_ruler = {{at, at}, crosshairAcross()};
    mouseMoveEvent(event);
}

void SectionView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    if (m_ruler && std::exchange(m_ruler->isDragged, false))
        explorer().regions().setTool(std::nullopt);
}

void SectionView::mouseMoveEvent(QMouseEvent* event)
{
    const Point at = toSource(event->position());
    if (m_ruler && m_ruler->isDragged) {
        m_ruler->line.to = at;
        return update();
    }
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
