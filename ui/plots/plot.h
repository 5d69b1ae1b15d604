#pragma once

#include <QWidget>

namespace slicewise {

// What all plots share: a legend above, figures at the left and below.
class Plot : public QWidget {
    Q_OBJECT

protected:
    struct Key {
        QColor colour;
        QString text;
    };

    Plot(const char* name, const QString& title);

    QRectF area(int marginDigits = 8) const;

    void drawLegend(QPainter& painter, const std::vector<Key>& keys) const;
    void drawPhaseLegend(QPainter& painter, const QString& nameOfOther) const;
    void drawLevel(QPainter& painter, const QRectF& area, double y, const QString& label) const;
    void drawMark(QPainter& painter, const QRectF& area, double x, const QString& label) const;
    // Writes a notice in place of a plot that has no data.
    void drawNotice(QPainter& painter, const QString& text) const;
};

} // namespace slicewise
