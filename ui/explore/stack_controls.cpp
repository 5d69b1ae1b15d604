#include "ui/explore/stack_controls.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

namespace slicewise {

StackControls::StackControls(Explorer& explorer, QAction* play) : m_explorer(explorer)
{
    auto* rate = new NumberBox(0.1, 1000, 1, explorer.view().framesPerSecond);
    nameControl(rate, "rate", tr("Playing rate"), tr("Frames a second while playing"));
    rate->refusePercent();
    rate->setSuffix(tr(" fps"));
    rate->setKeyboardTracking(false);
    connect(rate, &QDoubleSpinBox::valueChanged, this, [&explorer](double value) {
        explorer.edit([&](ViewState& view) { view.framesPerSecond = value; });
    });
    const auto showRate = [rate, &explorer] {
        if (const QSignalBlocker blocker(rate); rate->value() != explorer.view().framesPerSecond)
            rate->setValue(explorer.view().framesPerSecond);
    };
    connect(&explorer, &Explorer::changed, this, showRate);
    showRate();

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(makeToolButton(play));
    row->addWidget(rate);
    addSlider(row, StackAxis::Channel, "channel", tr("Channel"), "C, Shift+C");
    addSlider(row, StackAxis::Slice, "slice", tr("Slice"), tr("Left, Right, Home, End"));
    addSlider(row, StackAxis::Frame, "frame", tr("Time"), tr("Page Up, Page Down"));
}

void StackControls::addSlider(QBoxLayout* row, StackAxis axis, const QString& name,
                              const QString& title, const QString& keys)
{
    QLabel* caption = makeLabel(qPrintable(name + "Caption"));
    auto* slider = new QSlider(Qt::Horizontal);
    nameControl(slider, qPrintable(name + "Slider"), title, tr("%1 (%2)").arg(title, keys));
    caption->setIndent(6);
    row->addWidget(caption);
    row->addWidget(slider, axis == StackAxis::Channel ? 1 : 3);
    connect(slider, &QSlider::valueChanged, this,
            [this, axis](int place) { m_explorer.moveTo(axis, place); });
    const auto showPlace = [=, this] {
        const int length = m_explorer.lengthOf(axis);
        const auto captionFor = [&](int place) {
            return tr("%1 %2 of %3").arg(title).arg(place).arg(length);
        };
        const bool isShown =
            length > 1 || (axis == StackAxis::Slice && m_explorer.stack().planes == 1);
        const QSignalBlocker blocker(slider);
        slider->setRange(0, length - 1);
        slider->setPageStep(std::max(length / 10, std::min(length - 1, 10)));
        slider->setValue(m_explorer.placeOn(axis));
        slider->setEnabled(length > 1);
        slider->setVisible(isShown);
        caption->setVisible(isShown);
        caption->setText(captionFor(m_explorer.placeOn(axis) + 1));
        caption->setFixedWidth(fontMetrics().horizontalAdvance(captionFor(length)) + 12);
    };
    connect(&m_explorer, &Explorer::changed, this, showPlace);
    showPlace();
}

} // namespace slicewise
