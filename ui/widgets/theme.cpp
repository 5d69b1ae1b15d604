#include "ui/widgets/theme.h"

#include "app/report/figures.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QSvgRenderer>

#include <map>

namespace slicewise {
namespace {

Theme current = Theme::Dark;

// Dark, then light.
const std::map<QString, std::array<QRgb, 2>> namedColours{
    {"window", {0x191C21, 0xE9ECF0}}, {"card", {0x22262D, 0xFAFBFC}},
    {"base", {0x15181C, 0xFFFFFF}},   {"raised", {0x2C313A, 0xDDE1E7}},
    {"hover", {0x3A414D, 0xCDD3DB}},  {"track", {0x333943, 0xD3D8DF}},
    {"button", {0x333943, 0xF0F2F5}}, {"text", {0xE8EAED, 0x1B1F24}},
    {"quiet", {0xA5ADB9, 0x56606D}},  {"faint", {0x7A828E, 0x8A939F}},
    {"accent", {0x2F6FB7, 0x2F6FB7}}, {"mark", {0x5CA3F0, 0x1F62AE}},
    {"notice", {0x24384F, 0xCFE1F6}}, {"warning", {0x51431E, 0xFAEBC0}},
    {"error", {0x5A2B2B, 0xF8D4D2}},
};

QColor colourNamed(const QString& name)
{
    return namedColours.at(name)[static_cast<int>(current)];
}

QByteArray resource(const QString& name)
{
    QFile file(":/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

// An icon that takes its colour when it is drawn, so that it follows the theme.
class ThemedIcon final : public QIconEngine {
public:
    explicit ThemedIcon(QByteArray svg) : m_svg(std::move(svg)) { }

    QIconEngine* clone() const override { return new ThemedIcon(m_svg); }

    void paint(QPainter* painter, const QRect& place, QIcon::Mode mode,
               QIcon::State /*state*/) override
    {
        const QColor colour = colourNamed(mode == QIcon::Disabled ? "faint" : "text");
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", colour.name().toUtf8()))
            .render(painter, place);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override
    {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        paint(&painter, drawn.rect(), mode, state);
        return drawn;
    }

private:
    QByteArray m_svg;
};

// A click on a slider goes straight to that place, and buttons have none of the style's own icons.
class Style final : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") { }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* more) const override
    {
        if (hint == SH_Slider_AbsoluteSetButtons)
            return Qt::LeftButton;
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, more);
    }
};

} // namespace

void applyTheme(Theme theme)
{
    current = theme;
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle(new Style);
    QPalette palette(colourNamed("button"), colourNamed("window"));
    palette.setColor(QPalette::Base, colourNamed("base"));
    palette.setColor(QPalette::Highlight, colourNamed("accent"));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, colourNamed("text"));
        palette.setColor(QPalette::Disabled, role, colourNamed("faint"));
    }
    QApplication::setPalette(palette);
    QString sheet = resource("theme.qss");
    for (const auto& entry : namedColours)
        sheet.replace("@" + entry.first, colourNamed(entry.first).name());
    qApp->setStyleSheet(sheet);
}

Theme currentTheme()
{
    return current;
}

QColor trackColour()
{
    return colourNamed("track");
}

QColor quietTextColour()
{
    return colourNamed("quiet");
}

QColor accentColour()
{
    return colourNamed("mark");
}

QColor phaseColour(Phase phase)
{
    return phaseRgb(phase);
}

QColor laneColour(int lane)
{
    // Only a sweep has more than four lanes, and a sweep shows no phases.
    constexpr std::array<QRgb, 12> onDark{0xCC79A7, 0xF0E442, 0xE8EAED, 0x9D9DF5,
                                          0xE69F00, 0x56B4E9, 0x009E73, 0xD55E00,
                                          0x0072B2, 0x7A828E, 0xB6DB8F, 0xFFB6A0};
    constexpr std::array<QRgb, 12> onLight{0xB8508C, 0x8F8400, 0x30363D, 0x6262D9,
                                           0xE69F00, 0x56B4E9, 0x009E73, 0xD55E00,
                                           0x0072B2, 0x7A828E, 0x6B9B37, 0xD9775A};
    return (current == Theme::Dark ? onDark : onLight).at(lane % onDark.size());
}

QIcon themedIcon(const QString& name)
{
    return QIcon(new ThemedIcon(resource("icons/" + name + ".svg")));
}

QColor paler(const QColor& colour, float share)
{
    const auto mixed = [share](float part) { return std::lerp(part, 1.0F, share); };
    return QColor::fromRgbF(mixed(colour.redF()), mixed(colour.greenF()), mixed(colour.blueF()));
}

} // namespace slicewise
