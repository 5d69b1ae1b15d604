#include "ui/explore/layer_view.h"

#include "app/explore/held_contrast.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace slicewise {

PictureStyle styleOf(const Explorer& explorer, int side, const Frame& frame)
{
    const Look& look = explorer.view().lookOf(side);
    PictureStyle style;
    style.gamma = look.gamma;
    style.map = &colourMapNamed(look.colourMap);
    for (int i = 0; i < frame.channelCount(); ++i) {
        style.limits[i] = limitsOf(explorer.view().lookOf(side), frame.caption, i);
        if (frame.caption.isComposite) {
            style.tints.emplace_back(explorer.tintOf(frame.caption.channel + i));
            style.isHidden[i] = explorer.view().hiddenChannels.contains(frame.caption.channel + i);
        }
    }
    return style;
}

PictureStyle asOverlay(PictureStyle style, const Frame& frame)
{
    style.isOverlay = true;
    // Grey would vanish in the source.
    if (style.map->name == "grey" && frame.layout.samples == 1)
        style.tints = {QColor(0xFF, 0xB0, 0x00)};
    // So would a channel's own colour, unless it is paler.
    for (int i = 0; frame.caption.isComposite && i < std::ssize(style.tints); ++i)
        style.tints[i] = paler(style.tints[i], 0.7F);
    return style;
}

LayerView::LayerView(Explorer& explorer, Viewport& viewport, int side,
                     FrameExchange* SidePanes::*pane)
    : ImageView(*(explorer.panes(side).*pane), viewport),
      m_explorer(explorer),
      m_side(side),
      m_leftPane(*(explorer.panes(leftSide).*pane)),
      m_isSection(pane != &SidePanes::slice)
{
    connect(&explorer, &Explorer::changed, this, qOverload<>(&QWidget::update));
    connect(&explorer, &Explorer::reported, this, [this] {
        if (showsBothSides())
            update();
        refresh();
    });
}

PictureStyle LayerView::pictureStyle() const
{
    return styleFor(m_side, frame().value_or(Frame()));
}

// A section has the contrast of the slice that it goes through.
PictureStyle LayerView::styleFor(int side, const Frame& frame) const
{
    Frame styled = frame;
    if (const auto slice = m_explorer.panes(side).slice->peek(); slice && m_isSection)
        styled.caption.limits = slice->caption.limits;
    return styleOf(explorer(), side, styled);
}

bool LayerView::showsBothSides() const
{
    return m_side == rightSide && explorer().view().arrangement != Arrangement::SideBySide;
}

QPointF LayerView::toWidget(Point point) const
{
    const QRectF place = sourcePlacement();
    return placementToWidget().map(
        QPointF(place.left() + point.x * place.width(), place.top() + point.y * place.height()));
}

Point LayerView::toSource(QPointF position) const
{
    const QRectF place = sourcePlacement();
    const QPointF offset = placementToWidget().inverted().map(position) - place.topLeft();
    return {offset.x() / place.width(), offset.y() / place.height()};
}

std::optional<Frame> LayerView::takeNewest()
{
    const std::scoped_lock lock(m_explorer.paneMutex());
    m_leftFrame = showsBothSides() ? m_leftPane.takeNewest() : std::nullopt;
    return ImageView::takeNewest();
}

void LayerView::drawPictures()
{
    const std::optional<Frame>& left = m_leftFrame;
    const PictureStyle style = pictureStyle();
    if (!left)
        return draw(*frame(), style);
    if (explorer().view().arrangement == Arrangement::Wipe) {
        draw(*left, styleFor(leftSide, *left), 0, wipe());
        draw(*frame(), style, wipe(), 1);
    } else {
        draw(*left, styleFor(leftSide, *left));
        draw(*frame(), asOverlay(style, *frame()));
    }
    m_leftPane.markDrawn();
}

void drawOutlined(QPainter& painter, const QList<QLineF>& lines, const QColor& colour, double width)
{
    painter.setPen(QPen(QColor(0, 0, 0, 110), width + 2));
    painter.drawLines(lines);
    painter.setPen(QPen(colour, width));
    painter.drawLines(lines);
}

} // namespace slicewise
