#pragma once

#include <QObject>
#include <QRectF>

namespace slicewise {

// Pan and zoom as fractions of a picture, so that panes with planes of different sizes can share
// them. All lengths are in device pixels.
class Viewport : public QObject {
    Q_OBJECT

public:
    struct Sizes {
        QSizeF pane;
        QSizeF picture;
    };

    QRectF placement(const Sizes& sizes) const;

    double zoom() const { return m_zoom; }
    QPointF centre() const { return m_centre; }

    void show(double zoom, QPointF centre);
    void fit() { show(1, {0.5, 0.5}); }
    void showActualSize(const Sizes& sizes);
    void zoomAbout(QPointF anchor, double factor, const Sizes& sizes);
    void pan(QPointF distance, const Sizes& sizes);

signals:
    void changed();

private:
    void moveTo(QPointF centre);

    QPointF m_centre{0.5, 0.5};
    double m_zoom = 1; // 1 fits the pane.
};

} // namespace slicewise
