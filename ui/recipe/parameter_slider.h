#pragma once

#include "gpu/expression/stencil.h"

#include <QWidget>

class QDoubleSpinBox;
class QSlider;

namespace slicewise {

// One parameter of a stencil or a kernel. A value typed beyond the slider's ends moves them out.
class ParameterSlider : public QWidget {
    Q_OBJECT

public:
    static constexpr double anyValue = 1e308;

    ParameterSlider(const Stencil::Parameter& parameter, double largest);

signals:
    void moved(double value);

private:
    void showValue(double value);

    bool m_isWhole;
    double m_step = 1; // Of the slider.
    QSlider* m_slider;
    QDoubleSpinBox* m_number;
};

} // namespace slicewise
