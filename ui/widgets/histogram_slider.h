#pragma once

#include "gpu/analysis/levels.h"

#include <QWidget>

namespace slicewise {

// A histogram with handles that can be dragged along its values, and a colour bar below it. From
// the keyboard, Left and Right move a handle, and Up and Down choose it.
class HistogramSlider : public QWidget {
    Q_OBJECT

public:
    using Colouring = std::function<QColor(double value)>;

    HistogramSlider(const char* name, const QString& title, const QString& help);

    // The handles stay in their order. Without a colouring it is blank.
    void setContents(const Levels& levels, std::vector<double> handles, Colouring colouring);
    // The axis then never shrinks, so that a handle holds still while a stack plays.
    void setOnlyGrows(bool onlyGrows) { m_onlyGrows = onlyGrows; }

    double xOf(double value) const;

signals:
    void moved(int handle, double value);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    QRectF plotArea() const;
    double valueAt(double x) const;
    const std::vector<double>& handles() const { return m_handles; }

private:
    void moveHandle(double value);
    std::vector<double> columnHeights() const;

    Levels m_levels;
    std::vector<double> m_handles;
    Colouring m_colouring;
    Range<double> m_axis{0, 1};
    int m_handle = 0;
    bool m_onlyGrows = false;
    bool m_isDragging = false;
};

} // namespace slicewise
