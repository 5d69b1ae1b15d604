#include "ui/widgets/steady_label.h"

#include "ui/widgets/controls.h"

#include <QHelpEvent>
#include <QStylePainter>
#include <QToolTip>

namespace slicewise {

SteadyLabel::SteadyLabel()
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void SteadyLabel::setTexts(const QString& whole, const QString& shortened)
{
    m_shortening = {whole, shortened};
    setText(whole);
}

QRect SteadyLabel::textBox() const
{
    return contentsRect().adjusted(margin() + std::max(indent(), 0), margin(), -margin(),
                                   -margin());
}

QString SteadyLabel::shownText() const
{
    const int room = textBox().width();
    if (wordWrap() || fontMetrics().size(0, text()).width() <= room)
        return text();
    QStringList lines = (m_shortening.first == text() ? m_shortening.second : text()).split('\n');
    for (QString& line : lines)
        line = fontMetrics().elidedText(line, Qt::ElideRight, room);
    return lines.join('\n');
}

bool SteadyLabel::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip || !toolTip().isEmpty() || shownText() == text())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
    return true;
}

void SteadyLabel::paintEvent(QPaintEvent* event)
{
    const QString shown = shownText();
    if (shown == text())
        return QLabel::paintEvent(event);
    QStylePainter painter(this);
    drawFrame(&painter);
    painter.drawItemText(textBox(), static_cast<int>(alignment()), palette(), isEnabled(), shown,
                         foregroundRole());
}

} // namespace slicewise
