#include "ui/explore/levels_panel.h"

#include "app/explore/held_contrast.h"
#include "app/report/qt_text.h"
#include "ui/canvas/annotations.h"
#include "ui/explore/layer_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/histogram_slider.h"
#include "ui/widgets/number_box.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLineEdit>

namespace slicewise {

LevelsPanel::LevelsPanel(Explorer& explorer, int side)
    : m_explorer(explorer),
      m_pane(*explorer.panes(side).slice),
      m_side(side),
      m_histogram(new HistogramSlider(
          "histogram", tr("Histogram"),
          tr("This slice's values, on a scale of logarithms. Drag the limits."))),
      m_limits{new QLineEdit, new QLineEdit},
      m_contrast(new QComboBox),
      m_colourMap(new QComboBox),
      m_gamma(new NumberBox(leastGamma, mostGamma, 0.1, 1))
{
    setObjectName(side == leftSide ? "sourceLevels" : "resultLevels");
    m_contrast->addItems({tr("Steady"), tr("Slice"), tr("Stack"), tr("Held")});
    for (const ColourMap& map : allColourMaps())
        m_colourMap->addItem(qt(map.name));
    m_gamma->setPrefix("γ ");
    layOut();

    connect(m_histogram, &HistogramSlider::moved, this, &LevelsPanel::setLimit);
    for (const int end : {0, 1}) {
        connect(m_limits[end], &QLineEdit::editingFinished, this, [this, end] {
            const TypedValue typed =
                readTyped(m_limits[end]->text(), {.percent = Percent::Refused});
            const bool wasTyped = m_limits[end]->isModified();
            m_limits[end]->setModified(false);
            if (wasTyped && typed.value)
                setLimit(end, *typed.value);
            else if (wasTyped)
                showProblemAt(m_limits[end], typed.problem);
            showLook();
        });
    }
    connect(m_contrast, &QComboBox::activated, this, [this](int index) {
        const auto frame = m_pane.peek();
        if (static_cast<Contrast>(index) == Contrast::Held && frame)
            return setLimit(
                0,
                limitsOf(m_explorer.view().lookOf(m_side), frame->caption, channelIn(*frame)).low);
        m_explorer.edit(
            [&](ViewState& view) { view.lookOf(m_side).contrast = static_cast<Contrast>(index); });
    });
    connect(m_colourMap, &QComboBox::textActivated, this, [this](const QString& name) {
        m_explorer.edit(
            [&](ViewState& view) { view.lookOf(m_side).colourMap = name.toStdString(); });
    });
    connect(m_gamma, &QDoubleSpinBox::valueChanged, this, [this](double gamma) {
        m_explorer.edit([&](ViewState& view) { view.lookOf(m_side).gamma = gamma; });
    });
    connect(&m_explorer, &Explorer::figuresChanged, this, &LevelsPanel::showLook);
    connect(&m_explorer, &Explorer::failed, this, &LevelsPanel::showLook);
    showLook();
}

void LevelsPanel::layOut()
{
    nameControl(m_limits[0], "low", tr("Lower limit"), tr("Values up to this are black"));
    nameControl(m_limits[1], "high", tr("Upper limit"), tr("Values from this on are white"));
    nameControl(
        m_contrast, "contrast", tr("Contrast"),
        tr("The limits stay steady, follow each slice or the whole stack, or are held (N)"));
    nameControl(m_colourMap, "colourMap", tr("Colour map"), tr("The colour map of a grey picture"));
    nameControl(m_gamma, "gamma", tr("Gamma"), tr("Gamma. Below 1 it brings out faint things"));
    for (QLineEdit* limit : m_limits)
        limit->setFixedWidth(fontMetrics().horizontalAdvance("-0.000000") + 4);
    m_limits[1]->setAlignment(Qt::AlignRight);
    auto* limits = new QHBoxLayout;
    limits->addWidget(m_limits[0]);
    limits->addWidget(m_histogram, 1);
    limits->addWidget(m_limits[1]);
    auto* choices = new QHBoxLayout;
    choices->setAlignment(Qt::AlignHCenter);
    for (QWidget* control : std::initializer_list<QWidget*>{m_contrast, m_colourMap, m_gamma})
        choices->addWidget(control);
    m_rows = new QVBoxLayout(this);
    m_rows->setContentsMargins({});
    m_rows->setSpacing(4);
    m_rows->addLayout(limits, 1);
    m_rows->addLayout(choices);
}

// A wide panel needs only one row, which leaves more height to the picture.
void LevelsPanel::resizeEvent(QResizeEvent* /*event*/)
{
    const bool isWide = width() > fontMetrics().horizontalAdvance('0') * 90;
    m_rows->setDirection(isWide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
}

// The least width is that of two rows, or a wide panel could never become narrow.
QSize LevelsPanel::minimumSizeHint() const
{
    return {std::max(m_rows->itemAt(0)->minimumSize().width(),
                     m_rows->itemAt(1)->minimumSize().width()),
            m_rows->minimumSize().height()};
}

int LevelsPanel::channelIn(const Frame& frame) const
{
    const int channel = m_explorer.placeOn(StackAxis::Channel) - frame.caption.channel;
    return std::clamp(channel, 0, frame.channelCount() - 1);
}

void LevelsPanel::showLook()
{
    const Look& look = m_explorer.view().lookOf(m_side);
    m_contrast->setCurrentIndex(static_cast<int>(look.contrast));
    m_colourMap->setCurrentText(qt(look.colourMap));
    if (const QSignalBlocker blocker(m_gamma); m_gamma->value() != look.gamma)
        m_gamma->setValue(look.gamma);
    const auto frame = m_pane.peek();
    const auto& levels = m_explorer.report().layers[m_side].levels;
    if (!frame) {
        m_histogram->setContents({}, {}, {});
        for (QLineEdit* limit : m_limits)
            showUnlessInUse(limit, "");
    }
    if (!frame || !levels || channelIn(*frame) >= std::ssize(*levels))
        return;
    const int channel = channelIn(*frame);
    PictureStyle style = styleOf(m_explorer, m_side, *frame);
    const bool isGrey = frame->layout.samples == 1;
    m_colourMap->setEnabled(isGrey);
    if (!isGrey)
        style.map = &colourMapNamed("grey");
    const std::vector limits{style.limits[channel].low, style.limits[channel].high};
    m_histogram->setContents((*levels)[channel], limits, [style, channel](double value) {
        return style.colourOf(value, channel);
    });
    for (const int end : {0, 1})
        showUnlessInUse(m_limits[end], valueText(limits[end], PixelType::Float64, 4));
}

// The other limit gives way if they would cross.
void LevelsPanel::setLimit(int end, double value)
{
    const auto frame = m_pane.peek();
    if (!frame)
        return;
    const Range<double> before =
        limitsOf(m_explorer.view().lookOf(m_side), frame->caption, channelIn(*frame));
    const double span = before.high > before.low ? before.high - before.low : 1;
    holdLimits(m_explorer, m_side, frame->caption, channelIn(*frame),
               end == 0 ? Range<double>{value, value < before.high ? before.high : value + span}
                        : Range<double>{value > before.low ? before.low : value - span, value});
    showLook();
}

} // namespace slicewise
