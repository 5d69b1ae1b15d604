#include "ui/recipe/parameter_slider.h"

#include "app/report/qt_text.h"
#include "gpu/core/number_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QGridLayout>
#include <QLabel>
#include <QSlider>

#include <cmath>

namespace slicewise {

ParameterSlider::ParameterSlider(const Stencil::Parameter& parameter, double largest)
    : m_isWhole(parameter.isWhole),
      m_slider(new QSlider(Qt::Horizontal)),
      m_number(new NumberBox(-largest, largest, m_isWhole ? 1 : 0.1, parameter.value))
{
    const QString name = qt(parameter.name);
    QLabel* label = makeSteadyLabel("");
    label->setText(name);
    const QString help =
        m_isWhole ? tr("A parameter that takes whole numbers") : tr("A parameter of the step");
    nameControl(m_slider, "parameterSlider", name, help);
    nameControl(m_number, "parameterValue", name, help);
    takeWheelOnlyWithFocus(m_slider);
    takeWheelOnlyWithFocus(m_number);
    m_number->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setVerticalSpacing(0);
    layout->addWidget(label, 0, 0);
    layout->addWidget(m_number, 0, 1);
    layout->addWidget(m_slider, 1, 0, 1, 2);
    layout->setColumnStretch(0, 1);
    layout->setColumnStretch(1, 2);
    showValue(parameter.value);

    connect(m_slider, &QSlider::valueChanged, this, [this](int place) {
        const QSignalBlocker blocker(m_number);
        m_number->setValue(withoutNoise(place * m_step));
        emit moved(m_number->value());
    });
    connect(m_number, &QDoubleSpinBox::valueChanged, this, [this](double value) {
        showValue(value);
        emit moved(value);
    });
}

void ParameterSlider::showValue(double value)
{
    constexpr int fineSteps = 200;
    const double reach =
        std::pow(10, std::ceil(std::log10(std::clamp(std::abs(value), 10.0, m_number->maximum()))));
    const int steps = m_isWhole ? static_cast<int>(reach) : fineSteps;
    m_step = reach / steps;
    const QSignalBlocker blocker(m_slider);
    m_slider->setRange(-steps, steps);
    m_slider->setPageStep(m_isWhole ? 1 : fineSteps / 10);
    m_slider->setValue(
        static_cast<int>(std::clamp<double>(std::round(value / m_step), -steps, steps)));
}

} // namespace slicewise
