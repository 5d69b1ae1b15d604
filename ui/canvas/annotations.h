#pragma once

#include "gpu/display/frame.h"

#include <QColor>
#include <QRectF>
#include <QString>

class QPainter;

namespace slicewise {

// Integers in full, and others to so many significant digits.
QString valueText(double value, PixelType type, int digits);

// "2.5 µm", or the bare number without a unit.
QString lengthText(double length, const std::string& unit);

struct ScaleBar {
    double width = 0; // In the widget's pixels.
    QString text;
};

// A round length of about a fifth of the room, in a unit that keeps its number short.
ScaleBar scaleBarFor(double unitsPerPixel, const std::string& unit, double room);
void drawScaleBar(QPainter& painter, const ScaleBar& bar, QPointF bottomLeft);

// Text on a dark ground, at the corner of the box that the alignment names.
void drawTag(QPainter& painter, const QString& text, const QRectF& box, Qt::Alignment corner,
             const QColor& colour = Qt::white);

struct ChannelName {
    std::string name;
    QColor tint;
};

// One below the other, from the top of that side. An empty name is left out.
void drawChannelNames(QPainter& painter, const std::vector<ChannelName>& names, QRectF box,
                      Qt::Alignment side);

} // namespace slicewise
