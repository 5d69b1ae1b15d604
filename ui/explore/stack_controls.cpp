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
    m_controls = {
        addSlider(StackAxis::Channel, "channel", "C", tr("Channel"), "C, Shift+C"),
        addSlider(StackAxis::Slice, "slice", "Z", tr("Slice"), tr("Left, Right, Home, End")),
        addSlider(StackAxis::Frame, "frame", "T", tr("Time"), tr("Page Up, Page Down"))};
    // The captions follow the width, so they must not set it.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    // Measuring text is too slow for every move along an axis.
    connect(&explorer, &Explorer::restarted, this, &StackControls::fitCaptions);
    connect(&explorer, &Explorer::changed, this, [this, depth = 0]() mutable {
        const int depthNow = m_explorer.lengthOf(StackAxis::Slice);
        std::exchange(depth, depthNow) == depthNow ? showPlaces() : fitCaptions();
    });
    fitCaptions();
}

void StackControls::resizeEvent(QResizeEvent* /*event*/)
{
    fitCaptions();
}

StackControls::AxisControl StackControls::addSlider(StackAxis axis, const QString& name,
                                                    const QString& letter, const QString& title,
                                                    const QString& keys)
{
    QLabel* caption = makeLabel(qPrintable(name + "Caption"));
    auto* slider = new QSlider(Qt::Horizontal);
    nameControl(slider, qPrintable(name + "Slider"), title, tr("%1 (%2)").arg(title, keys));
    caption->setIndent(6);
    auto* row = static_cast<QBoxLayout*>(layout());
    row->addWidget(caption);
    row->addWidget(slider, axis == StackAxis::Channel ? 1 : 3);
    connect(slider, &QSlider::valueChanged, this,
            [this, axis](int place) { m_explorer.moveTo(axis, place); });
    return {axis, letter, caption, slider};
}

bool StackControls::isShown(StackAxis axis) const
{
    return m_explorer.lengthOf(axis) > 1
           || (axis == StackAxis::Slice && m_explorer.stack().planes == 1);
}

QString StackControls::captionOf(const AxisControl& control, int place, bool isShort) const
{
    const int length = m_explorer.lengthOf(control.axis);
    const QString detail = isShort && control.axis == StackAxis::Channel
                               ? QString()
                               : detailOf(m_explorer.stack(), control.axis, place);
    return (isShort ? control.letter + " %1/%2"
                    : control.slider->accessibleName() + tr(" %1 of %2"))
               .arg(place + 1)
               .arg(length)
           + detail;
}

// The width holds still for every channel's name.
int StackControls::captionWidth(const AxisControl& control, bool isShort) const
{
    const int last = m_explorer.lengthOf(control.axis) - 1;
    int widest = fontMetrics().horizontalAdvance(captionOf(control, last, isShort));
    for (int place = 0; control.axis == StackAxis::Channel && place < std::min(last, 64); ++place)
        widest =
            std::max(widest, fontMetrics().horizontalAdvance(captionOf(control, place, isShort)));
    return widest + 12;
}

void StackControls::fitCaptions()
{
    const int leastForSlider = fontMetrics().horizontalAdvance('0') * 9;
    int needed = layout()->itemAt(0)->sizeHint().width() + layout()->itemAt(1)->sizeHint().width();
    for (const AxisControl& control : m_controls)
        needed += isShown(control.axis) ? captionWidth(control, false) + leastForSlider : 0;
    m_isShort = needed > width();
    for (const AxisControl& control : m_controls)
        control.caption->setFixedWidth(captionWidth(control, m_isShort));
    showPlaces();
}

void StackControls::showPlaces()
{
    for (const AxisControl& control : m_controls) {
        const auto& [axis, letter, caption, slider] = control;
        const int length = m_explorer.lengthOf(axis);
        const QSignalBlocker blocker(slider);
        slider->setRange(0, length - 1);
        slider->setPageStep(std::max(length / 10, std::min(length - 1, 10)));
        slider->setValue(m_explorer.placeOn(axis));
        slider->setEnabled(length > 1);
        slider->setVisible(isShown(axis));
        caption->setVisible(isShown(axis));
        caption->setText(captionOf(control, m_explorer.placeOn(axis), m_isShort));
    }
}

} // namespace slicewise
