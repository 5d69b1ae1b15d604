#include "ui/theme.h"

#include <QApplication>
#include <QFile>
#include <QFormLayout>
#include <QLabel>

namespace slicewise {

void applyTheme()
{
    QApplication::setStyle("Fusion");
    QPalette palette(QColor(0x33, 0x39, 0x43), QColor(0x19, 0x1c, 0x21));
    palette.setColor(QPalette::Base, QColor(0x15, 0x18, 0x1c));
    palette.setColor(QPalette::Highlight, QColor(0x2f, 0x6f, 0xb7));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, QColor(0xe8, 0xea, 0xed));
        palette.setColor(QPalette::Disabled, role, QColor(0x6c, 0x74, 0x80));
    }
    QApplication::setPalette(palette);
    if (QFile sheet(":/dark.qss"); sheet.open(QIODevice::ReadOnly))
        qApp->setStyleSheet(sheet.readAll());
}

QColor phaseColour(Phase phase)
{
    constexpr std::array<QRgb, phaseNames.entries.size()> colours{0xE69F00, 0x56B4E9, 0x009E73,
                                                                  0x0072B2, 0xD55E00, 0x7A828E};
    return colours.at(static_cast<std::size_t>(phase));
}

QColor laneColour(int lane)
{
    // Only a sweep has more than four, and it shows no phases.
    constexpr std::array<QRgb, 12> colours{0xCC79A7, 0xF0E442, 0xE8EAED, 0x9D9DF5,
                                           0xE69F00, 0x56B4E9, 0x009E73, 0xD55E00,
                                           0x0072B2, 0x7A828E, 0xB6DB8F, 0xFFB6A0};
    return colours.at(lane % colours.size());
}

QLabel* makeLabel(const char* name, const char* role)
{
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setProperty("role", role);
    label->setTextFormat(Qt::PlainText);
    return label;
}

QLabel* makeSteadyLabel(const char* name, const char* role)
{
    QLabel* label = makeLabel(name, role);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

void addField(QFormLayout* form, const char* name, const QString& label, QWidget* control,
              const QString& help)
{
    control->setObjectName(name);
    control->setToolTip(help);
    control->setAccessibleDescription(help);
    if (label.isEmpty())
        return form->addRow(control);
    control->setAccessibleName(QString(label).remove('&'));
    form->addRow(label, control);
}

QLabel* makeSwatch(const QColor& colour)
{
    auto* swatch = new QLabel;
    swatch->setFixedSize(10, 10);
    swatch->setStyleSheet("border-radius: 2px; background: " + colour.name());
    return swatch;
}

} // namespace slicewise
