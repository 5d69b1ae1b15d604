#include "ui/explore/stack_controls.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

namespace slicewise {
namespace {

// A channel's name, or a frame's time.
QString detailOf(const StackInfo& stack, StackAxis axis, int place)
{
    constexpr int longestName = 20;
    if (axis == StackAxis::Channel) {
        const QString name = qt(stack.metadata.channel(place).name).simplified();
        return name.isEmpty()
                   ? ""
                   : ": " + (name.size() > longestName ? name.left(longestName - 1) + "…" : name);
    }
    const std::string time = axis == StackAxis::Frame ? timeOfFrameText(stack, place) : "";
    return time.empty() ? "" : ", " + qt(time);
}

} // namespace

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
            return tr("%1 %2 of %3").arg(title).arg(place).arg(length)
                   + detailOf(m_explorer.stack(), axis, place - 1);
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
        // The width holds still for every channel's name.
        int widest = fontMetrics().horizontalAdvance(captionFor(length));
        for (int place = 1; axis == StackAxis::Channel && place < std::min(length, 64); ++place)
            widest = std::max(widest, fontMetrics().horizontalAdvance(captionFor(place)));
        caption->setFixedWidth(widest + 12);
    };
    connect(&m_explorer, &Explorer::changed, this, showPlace);
    showPlace();
}

} // namespace slicewise
