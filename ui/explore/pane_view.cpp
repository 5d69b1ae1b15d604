#include "ui/explore/pane_view.h"

#include "ui/explore/layer_text.h"
#include "ui/explore/patient_sides.h"
#include "ui/explore/pixel_values.h"

#include <QMouseEvent>
#include <QPainter>

namespace slicewise {
namespace {

constexpr double handleReach = 8; // So near to a handle, the pointer takes it.
const QColor lineColour(0x56, 0xB4, 0xE9);

Point withinSource(Point point)
{
    constexpr double almostAll = 1 - 1e-9;
    return {std::clamp(point.x, 0.0, almostAll), std::clamp(point.y, 0.0, almostAll)};
}

} // namespace

PaneView::PaneView(Explorer& explorer, Viewport& viewport, int side)
    : LayerView(explorer, viewport, side, &SidePanes::slice)
{
    setObjectName(side == leftSide ? "source" : "result");
    setMouseTracking(true);
    connect(&explorer, &Explorer::reported, this, [this] {
        if (hasRoomForValues())
            update();
    });
}

std::optional<ScaleBar> PaneView::scaleBar() const
{
    const StackInfo& stack = explorer().stack();
    const std::string unit = lengthUnitOf(stack);
    if (!frame() || !explorer().view().showsScaleBar || stack.calibration.x <= 0 || unit.empty()
        || stack.isRagged)
        return std::nullopt;
    const double across = sourcePlacement().width() / devicePixelRatioF();
    return scaleBarFor(stack.calibration.x * stack.shape.width / across, unit,
                       std::min<double>(across, width()));
}

Posture PaneView::posture() const
{
    return postureOf(explorer().stack());
}

double PaneView::pixelHeight() const
{
    return pixelHeightOf(explorer().stack());
}

bool PaneView::hasRoomForValues() const
{
    if (!frame() || !explorer().view().showsValues)
        return false;
    const QSizeF place = placement().size() / devicePixelRatioF();
    const QSizeF least = leastPixelForValues(fontMetrics(), frame()->shape);
    return place.width() / frame()->shape.width >= least.width()
           && place.height() / frame()->shape.height >= least.height();
}

bool PaneView::hasCrosshair() const
{
    return std::ranges::any_of(bothSides, [this](int either) {
        return sectionsAreShown(explorer().view(), explorer().request().recipe, either,
                                explorer().stack());
    });
}

void PaneView::reportWhatIsInView()
{
    const Point first = withinSource(toSource({0, 0}));
    const Point last = withinSource(toSource(QPointF(width(), height())));
    const Region region{std::min(first.x, last.x), std::min(first.y, last.y),
                        std::abs(last.x - first.x), std::abs(last.y - first.y)};
    explorer().setInView(side(), region, hasRoomForValues());
    if (side() == explorer().mainSide()) {
        explorer().setPaneSide(qCeil(std::max(width(), height()) * devicePixelRatioF()));
        explorer().setSight({region, sourcePlacement().width()});
    }
    if (showsBothSides())
        explorer().setInView(leftSide, region, false);
    if (std::exchange(m_lastPlacement, sourcePlacement()) != sourcePlacement())
        emit placed();
}

void PaneView::annotate()
{
    reportWhatIsInView();
    const ViewState& view = explorer().view();
    const bool wipes = showsBothSides() && view.arrangement == Arrangement::Wipe;
    const bool hasLine = view.showsProfile || m_dragged == Handle::LineEnd;
    const auto bar = scaleBar();
    const std::string sides = explorer().patientSidesOf(side());
    if (!wipes && !bar && sides.empty() && !hasRoomForValues() && !hasCrosshair() && !hasLine
        && !m_regions.hasAnythingToPaint())
        return;
    const auto painter = beginAnnotating();
    const QRectF seen = QRectF(toWidget({0, 0}), toWidget({1, 1})).normalized().intersected(rect());
    const double divider = wipes ? std::round(view.wipe * width()) : 0;
    if (hasRoomForValues()) {
        painter->setClipRect(QRectF(divider, 0, width(), height()));
        drawValues(*painter, explorer().report().layers[side()].inView, *frame(), pictureStyle(),
                   placement(), placementToWidget());
        painter->setClipping(false);
    }
    if (hasCrosshair()) {
        const QPointF at = toWidget(view.crosshair);
        drawOutlined(*painter,
                     {{seen.left(), at.y(), at.x() - handleReach, at.y()},
                      {at.x() + handleReach, at.y(), seen.right(), at.y()},
                      {at.x(), seen.top(), at.x(), at.y() - handleReach},
                      {at.x(), at.y() + handleReach, at.x(), seen.bottom()}},
                     crosshairColour);
    }
    if (hasLine) {
        const QLineF line(toWidget(view.line.from), toWidget(view.line.to));
        drawOutlined(*painter, {line}, lineColour, 2);
        painter->setBrush(lineColour); // The filled end is where the plot starts.
        painter->drawRect(QRectF(line.p1() - QPointF(3, 3), QSizeF(6, 6)));
        painter->setBrush(Qt::black);
        painter->drawRect(QRectF(line.p2() - QPointF(3, 3), QSizeF(6, 6)));
    }
    m_regions.paint(*painter);
    if (wipes) {
        drawOutlined(*painter, {{divider, 0, divider, double(height())}}, Qt::white, 2);
        drawOutlined(*painter, {{divider, height() / 2.0 - 12, divider, height() / 2.0 + 12}},
                     Qt::white, 8);
        drawTag(*painter, titleOf(view.roleOf(leftSide)), QRectF(0, 0, divider, height()),
                Qt::AlignTop | Qt::AlignRight);
        drawTag(*painter, titleOf(view.roleOf(rightSide)), QRectF(divider, 0, width(), height()),
                Qt::AlignTop | Qt::AlignLeft);
    }
    if (!sides.empty())
        drawPatientSides(*painter, seen, posture(), sides[0], sides[1]);
    if (!sides.empty() && hasCrosshair() && !wipes)
        drawTag(*painter, nameOfPlaneAcross(sides[2]), rect(), Qt::AlignTop | Qt::AlignLeft);
    if (bar)
        drawScaleBar(*painter, *bar, seen.bottomLeft());
}

PaneView::Handle PaneView::handleAt(QPointF position) const
{
    const ViewState& view = explorer().view();
    const auto isNear = [&](Point point) {
        return QLineF(toWidget(point), position).length() <= handleReach;
    };
    if (view.showsProfile && (isNear(view.line.from) || isNear(view.line.to)))
        return isNear(view.line.to) ? Handle::LineEnd : Handle::LineStart;
    if (hasCrosshair() && isNear(view.crosshair))
        return Handle::Crosshair;
    if (showsBothSides() && view.arrangement == Arrangement::Wipe
        && std::abs(position.x() - view.wipe * width()) <= handleReach)
        return Handle::Wipe;
    return Handle::Picture;
}

void PaneView::move(Handle handle, QPointF position)
{
    explorer().edit([&](ViewState& view) {
        if (handle == Handle::Wipe)
            view.wipe = std::clamp(position.x() / width(), 0.0, 1.0);
        else
            (handle == Handle::Crosshair   ? view.crosshair
             : handle == Handle::LineStart ? view.line.from
                                           : view.line.to) = withinSource(toSource(position));
    });
}

void PaneView::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->position();
    m_dragged = handleAt(m_pressedAt);
    const bool hasOwnHandle = m_dragged == Handle::Wipe || m_dragged == Handle::Crosshair;
    if (!(event->modifiers() & Qt::ShiftModifier) && (explorer().regions().tool() || !hasOwnHandle)
        && m_regions.press(m_pressedAt)) {
        m_dragged = Handle::Region;
        return update();
    }
    if (event->modifiers() & Qt::ShiftModifier) {
        move(Handle::LineStart, m_pressedAt);
        move(m_dragged = Handle::LineEnd, m_pressedAt);
    }
    LayerView::mousePressEvent(event);
}

void PaneView::mouseMoveEvent(QMouseEvent* event)
{
    if (m_regions.move(event->position()) || m_dragged == Handle::Region) {
        update();
    } else if (event->buttons() == Qt::NoButton) {
        const Handle handle = handleAt(event->position());
        setCursor(handle == Handle::Picture ? Qt::CrossCursor
                  : handle == Handle::Wipe  ? Qt::SplitHCursor
                                            : Qt::SizeAllCursor);
    } else if (m_dragged == Handle::Picture) {
        LayerView::mouseMoveEvent(event);
    } else {
        move(m_dragged, event->position());
    }
    explorer().setPointer(toSource(event->position()));
}

void PaneView::mouseReleaseEvent(QMouseEvent* event)
{
    if (m_dragged == Handle::Region && m_regions.release())
        update();
    if (m_dragged == Handle::Picture && hasCrosshair()
        && (event->position() - m_pressedAt).manhattanLength() < 3)
        move(Handle::Crosshair, event->position());
    // The profile opens only now: its plots take room, so the picture would move under the pointer.
    if (std::exchange(m_dragged, Handle::Picture) == Handle::LineEnd)
        explorer().edit([](ViewState& view) { view.showsProfile = true; });
}

void PaneView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (!m_regions.closePolygon())
        LayerView::mouseDoubleClickEvent(event);
}

// While a polygon is being drawn, undoing is about its corners and not the window's history.
bool PaneView::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && m_regions.isDrawing()
        && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Undo)) {
        event->accept();
        return true;
    }
    return LayerView::event(event);
}

void PaneView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Undo) && m_regions.takeBackCorner())
        return update();
    if ((event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter)
        || !m_regions.closePolygon())
        LayerView::keyPressEvent(event);
}

void PaneView::leaveEvent(QEvent* /*event*/)
{
    explorer().setPointer(std::nullopt);
}

} // namespace slicewise
