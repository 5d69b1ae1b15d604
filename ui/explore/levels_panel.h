#pragma once

#include "app/explore/explorer.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QDoubleSpinBox;
class QLineEdit;

namespace slicewise {

class HistogramSlider;

// One side's histogram, limits, gamma and colour map. In a composite they are the current
// channel's.
class LevelsPanel : public QWidget {
    Q_OBJECT

public:
    LevelsPanel(Explorer& explorer, int side);

    QSize minimumSizeHint() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void layOut();
    void showLook();
    void setLimit(int end, double value);
    int channelIn(const Frame& frame) const;

    Explorer& m_explorer;
    FrameExchange& m_pane;
    int m_side;
    HistogramSlider* m_histogram;
    std::array<QLineEdit*, 2> m_limits;
    QComboBox* m_contrast;
    QComboBox* m_colourMap;
    QDoubleSpinBox* m_gamma;
    QBoxLayout* m_rows = nullptr;
};

} // namespace slicewise
