#pragma once

#include "app/compare/racer.h"

#include <QWidget>

namespace slicewise {

// What the plots of a comparison share: a legend above, figures at the left and below.
class Plot : public QWidget {
    Q_OBJECT

protected:
    struct Key {
        QColor colour;
        QString text;
    };

    Plot(const Racer& racer, const char* name, const QString& title);

    const Comparison& comparison() const { return m_racer.report().comparison; }
    bool isRecording() const { return m_racer.recording() != nullptr; }
    QRectF area(int marginDigits = 8) const;

    void drawLegend(QPainter& painter, const std::vector<Key>& keys) const;
    void drawLevel(QPainter& painter, const QRectF& area, double y, const QString& label) const;
    void drawMark(QPainter& painter, const QRectF& area, double x, const QString& label) const;
    // Writes a notice in place of a plot that has no data.
    void drawNotice(QPainter& painter, const QString& whenRecorded) const;

private:
    const Racer& m_racer;
};

} // namespace slicewise
