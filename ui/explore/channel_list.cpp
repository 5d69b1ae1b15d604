#include "ui/explore/channel_list.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QColorDialog>
#include <QListWidget>
#include <QPushButton>

namespace slicewise {

ChannelList::ChannelList(Explorer& explorer) : m_explorer(explorer), m_list(new QListWidget)
{
    nameControl(m_list, "channels", tr("Channels"),
                tr("Switch each on or off. The histograms are those of the chosen one."));
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setMinimumWidth(fontMetrics().horizontalAdvance('0') * 20);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setFocusPolicy(Qt::TabFocus); // After a click, the arrows still move through the stack.
    auto* colour = new QPushButton(tr("Colour..."));
    nameControl(colour, "channelColour", tr("Colour"), tr("The colour of the chosen channel"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 8);
    layout->addWidget(m_list);
    layout->addWidget(colour);
    layout->addStretch();

    connect(m_list, &QListWidget::currentRowChanged, this,
            [&explorer](int row) { explorer.moveTo(StackAxis::Channel, row); });
    connect(m_list, &QListWidget::itemChanged, this, [this] {
        m_explorer.edit([&](ViewState& view) {
            view.isComposite = true;
            view.hiddenChannels.clear();
            for (int channel = 0; channel < m_list->count(); ++channel) {
                if (m_list->item(channel)->checkState() != Qt::Checked)
                    view.hiddenChannels.insert(channel);
            }
        });
    });
    connect(colour, &QPushButton::clicked, this, &ChannelList::chooseColour);
    connect(&explorer, &Explorer::changed, this, &ChannelList::showChannels);
    showChannels();
}

void ChannelList::showChannels()
{
    constexpr int mostListed = 256;
    constexpr int mostRowsInSight = 8;
    const StackInfo& stack = m_explorer.stack();
    const ViewState& view = m_explorer.view();
    const int count = canComposite(stack) ? std::min(stack.axes.c, mostListed) : 0;
    const int chosen = m_explorer.placeOn(StackAxis::Channel);
    const QSignalBlocker blocker(m_list);
    while (m_list->count() > count)
        delete m_list->takeItem(count);
    for (int channel = 0; channel < count; ++channel) {
        QListWidgetItem* item =
            channel < m_list->count() ? m_list->item(channel) : new QListWidgetItem(m_list);
        const QString name = qt(stack.metadata.channel(channel).name).simplified();
        const bool isShown =
            view.isComposite ? !view.hiddenChannels.contains(channel) : channel == chosen;
        item->setText(name.isEmpty() ? tr("Channel %1").arg(channel + 1) : name);
        item->setToolTip(plainToolTip(item->text()));
        item->setCheckState(isShown ? Qt::Checked : Qt::Unchecked);
        if (const QColor colour(m_explorer.tintOf(channel)); item->data(Qt::UserRole) != colour) {
            item->setData(Qt::UserRole, colour);
            item->setIcon(swatchIcon(colour));
        }
    }
    m_list->setCurrentRow(chosen);
    if (count > 0)
        m_list->setFixedHeight(std::min(count, mostRowsInSight) * m_list->sizeHintForRow(0)
                               + 2 * m_list->frameWidth() + 2);
}

void ChannelList::chooseColour()
{
    const int channel = m_explorer.placeOn(StackAxis::Channel);
    auto* dialog = new QColorDialog(QColor(m_explorer.tintOf(channel)), this);
    dialog->setObjectName("colourDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this, [this, channel](const QColor& colour) {
        m_explorer.edit(
            [&](ViewState& view) { view.channelColours[channel] = colour.rgb() & 0xFFFFFF; });
    });
    dialog->open();
}

} // namespace slicewise
