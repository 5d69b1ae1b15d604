#include "ui/volume/look_panel.h"

#include "app/report/qt_text.h"
#include "ui/canvas/annotations.h"
#include "ui/volume/transfer_editor.h"
#include "ui/widgets/channel_box.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPushButton>

namespace slicewise {
namespace {

QColor colourOfChannel(const VolumeController& controller, int index)
{
    const VolumeLayout layout = controller.report().layout.value_or(VolumeLayout());
    return controller.state().colourOf(index, layout.channels(), layout.samples());
}

QString nameOfChannel(const Metadata& metadata, const VolumeLayout& layout, int index)
{
    QString channel = qt(metadata.channel(index / layout.samples()).name).simplified();
    if (channel.isEmpty())
        channel = tr("Channel %1").arg(index / layout.samples() + 1);
    if (layout.samples() == 1)
        return channel;
    const QString colour = std::array{tr("Red"), tr("Green"), tr("Blue")}[index % layout.samples()];
    return layout.axes.c == 1 ? colour : channel + ", " + colour;
}

} // namespace

LookPanel::LookPanel(VolumeController& controller)
    : m_controller(controller),
      m_channels(new ChannelBox),
      m_transfer(new TransferEditor),
      m_values{new QLineEdit, new QLineEdit},
      m_colour(new QPushButton(tr("Colour...")))
{
    layOut();
    connect(m_channels, &QListWidget::currentRowChanged, this, &LookPanel::showLook);
    connect(m_channels, &QListWidget::itemChanged, this,
            [this] { emit m_controller.workspace().channelsHidden(m_channels->rowsThatAreOff()); });
    connect(m_transfer, &HistogramSlider::moved, this, &LookPanel::setHandle);
    connect(m_transfer, &TransferEditor::curveEdited, this,
            [this](const std::vector<OpacityPoint>& curve) {
                m_controller.edit(
                    [&](VolumeState& state) { state.lookToEdit(chosenChannel()).opacity = curve; });
            });
    for (const int handle : {0, 1})
        connect(m_values[handle], &QLineEdit::editingFinished, this,
                [this, handle] { takeTyped(handle); });
    connect(m_colour, &QPushButton::clicked, m_channels, &ChannelBox::askForColour);
    connect(m_channels, &ChannelBox::colourChosen, &controller.workspace(),
            &Workspace::channelColoured);
    connect(&controller, &VolumeController::figuresChanged, this, [this] {
        showChannels();
        showLook();
    });
    showChannels();
}

void LookPanel::layOut()
{
    auto* automatic = new QPushButton(tr("Auto"));
    connect(automatic, &QPushButton::clicked, &m_controller, &VolumeController::resetContrast);
    nameControl(m_channels, "volumeChannels", tr("Channels"),
                tr("Up to %1 channels are drawn together. The histogram is that of the chosen one.")
                    .arg(mostVolumeChannels));
    nameControl(m_values[0], "volumeLow", tr("Lower limit, or the surface's level"),
                tr("Values up to this are dark. In Surface, it is the level"));
    nameControl(m_values[1], "volumeHigh", tr("Upper limit"),
                tr("Values from this on are brightest"));
    nameControl(m_colour, "volumeColour", tr("Colour"), tr("The colour of the chosen channel"));
    nameControl(automatic, "volumeAuto", tr("Automatic contrast"),
                tr("Take the limits and the level from this frame's histogram (N)"));
    for (QLineEdit* box : m_values) // One comes and goes, which must not move the picture.
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_values[1]->setAlignment(Qt::AlignRight);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(m_channels);
    layout->addWidget(m_transfer);
    for (const auto& [left, right] : {std::pair<QWidget*, QWidget*>(m_values[0], m_values[1]),
                                      std::pair<QWidget*, QWidget*>(m_colour, automatic)}) {
        auto* row = new QHBoxLayout;
        row->addWidget(left);
        row->addWidget(right);
        layout->addLayout(row);
    }
}

int LookPanel::chosenChannel() const
{
    return std::max(m_channels->currentRow(), 0);
}

std::vector<double> LookPanel::handles() const
{
    const auto report = m_controller.report().channels.find(chosenChannel());
    if (report == m_controller.report().channels.end())
        return {};
    const FoundLook& found = report->second.found;
    const VolumeLook look = m_controller.state().lookOf(chosenChannel());
    if (m_controller.state().mode == RenderMode::Surface)
        return {look.surface.value_or(found.surface)};
    const auto [low, high] = look.limits.value_or(std::array{found.limits.low, found.limits.high});
    return {low, high};
}

// The other limit gives way if they would cross.
void LookPanel::setHandle(int handle, double value)
{
    const std::vector<double> before = handles();
    if (handle >= std::ssize(before))
        return;
    m_controller.edit([&](VolumeState& state) {
        VolumeLook& look = state.lookToEdit(chosenChannel());
        if (before.size() == 1) {
            look.surface = value;
            return;
        }
        const double span = before[1] > before[0] ? before[1] - before[0] : 1;
        look.limits = handle == 0 ? std::array{value, value < before[1] ? before[1] : value + span}
                                  : std::array{value > before[0] ? before[0] : value - span, value};
    });
    showLook();
}

void LookPanel::takeTyped(int handle)
{
    QLineEdit* const box = m_values[handle];
    if (!box->isModified())
        return;
    box->setModified(false);
    if (const TypedValue typed = readTyped(box->text(), {.percent = Percent::Refused}); typed.value)
        setHandle(handle, *typed.value);
    else
        showProblemAt(box, typed.problem);
    showLook();
}

void LookPanel::showChannels()
{
    constexpr int mostListed = 1024;
    const VolumeLayout layout = m_controller.report().layout.value_or(VolumeLayout());
    const int count = std::min(layout.channels(), mostListed);
    const auto& stack = m_controller.workspace().stack();
    const Metadata metadata = stack ? stack->source->info().metadata : Metadata();
    const std::vector<int> drawn = m_controller.state().shownChannels(layout.channels());
    std::vector<ChannelBox::Row> rows;
    for (int index = 0; index < count; ++index) {
        const bool isOn = m_controller.state().channel(index).isShown;
        const bool isLeftOut = isOn && std::ranges::count(drawn, index) == 0;
        rows.push_back(
            {nameOfChannel(metadata, layout, index) + (isLeftOut ? tr(", not drawn") : ""), isOn,
             colourOfChannel(m_controller, index)});
    }
    m_channels->showRows(rows, std::min(chosenChannel(), count - 1));
    m_channels->setVisible(count > 1);
}

void LookPanel::showLook()
{
    const std::vector<double> values = handles();
    m_transfer->setEnabled(!values.empty());
    for (const int handle : {0, 1}) {
        QLineEdit* const box = m_values[handle];
        box->setEnabled(handle < std::ssize(values));
        box->setVisible(values.empty() || box->isEnabled());
        const QString text =
            box->isEnabled() ? valueText(values[handle], PixelType::Float64, 4) : "";
        showUnlessInUse(box, text);
    }
    const VolumeState& state = m_controller.state();
    m_transfer->setCurve(state.mode == RenderMode::Translucent && !values.empty()
                             ? state.lookOf(chosenChannel()).opacity
                             : std::vector<OpacityPoint>());
    if (values.empty())
        return m_transfer->setContents({}, {}, {});
    const QColor tint = colourOfChannel(m_controller, chosenChannel());
    m_transfer->setContents(*m_controller.report().channels.at(chosenChannel()).levels, values,
                            [values, tint](double value) {
                                const double span = values.back() - values.front();
                                const auto level = static_cast<float>(
                                    span > 0 ? std::clamp((value - values.front()) / span, 0.0, 1.0)
                                             : value > values.front());
                                return QColor::fromRgbF(tint.redF() * level, tint.greenF() * level,
                                                        tint.blueF() * level);
                            });
}

} // namespace slicewise
