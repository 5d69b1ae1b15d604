#pragma once

#include "app/workspace/workspace.h"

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

    Plot(const Workspace& workspace, const char* name, const QString& title);

    const Comparison& comparison() const { return m_workspace.raceReport().comparison; }
    bool isRecording() const { return m_workspace.recording() != nullptr; }
    QRectF area(int marginDigits = 8) const;

    void drawLegend(QPainter& painter, const std::vector<Key>& keys) const;
    void drawLevel(QPainter& painter, const QRectF& area, double y, const QString& label) const;
    void drawMark(QPainter& painter, const QRectF& area, double x, const QString& label) const;
    // In place of a plot that has no data.
    void drawNotice(QPainter& painter, const QString& whenRecorded) const;

private:
    const Workspace& m_workspace;
};

} // namespace slicewise
