#pragma once

#include "app/explore/explorer.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace slicewise {

// Playing, its rate, and a slider for each axis that the stack has.
class StackControls : public QWidget {
    Q_OBJECT

public:
    StackControls(Explorer& explorer, QAction* play);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct AxisControl {
        StackAxis axis;
        QString letter;
        QLabel* caption;
        QSlider* slider;
    };

    AxisControl addSlider(StackAxis axis, const QString& name, const QString& letter,
                          const QString& title, const QString& keys);
    bool isShown(StackAxis axis) const;
    QString captionOf(const AxisControl& control, int place, bool isShort) const;
    int captionWidth(const AxisControl& control, bool isShort) const;
    void fitCaptions();
    void showPlaces();

    Explorer& m_explorer;
    std::vector<AxisControl> m_controls;
    bool m_isShort = false;
};

} // namespace slicewise
