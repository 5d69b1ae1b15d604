#include "ui/explore/channel_list.h"

#include "app/report/qt_text.h"
#include "ui/widgets/channel_box.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QPushButton>

namespace slicewise {

ChannelList::ChannelList(Explorer& explorer) : m_explorer(explorer), m_list(new ChannelBox)
{
    nameControl(m_list, "channels", tr("Channels"),
                tr("Switch each on or off. The histograms are those of the chosen one."));
    setMinimumWidth(fontMetrics().horizontalAdvance('0') * 20);
    auto* colour = new QPushButton(tr("Colour..."));
    nameControl(colour, "channelColour", tr("Colour"), tr("The colour of the chosen channel"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 8);
    layout->addWidget(m_list);
    layout->addWidget(colour);
    layout->addStretch();

    connect(m_list, &QListWidget::currentRowChanged, this,
            [&explorer](int row) { explorer.moveTo(StackAxis::Channel, row); });
    connect(m_list, &QListWidget::itemChanged, this,
            [this] { emit m_explorer.workspace().channelsHidden(m_list->rowsThatAreOff()); });
    connect(colour, &QPushButton::clicked, m_list, &ChannelBox::askForColour);
    connect(m_list, &ChannelBox::colourChosen, &explorer.workspace(), &Workspace::channelColoured);
    connect(&explorer, &Explorer::changed, this, &ChannelList::showChannels);
    showChannels();
}

void ChannelList::showChannels()
{
    constexpr int mostListed = 256;
    const StackInfo& stack = m_explorer.stack();
    const ViewState& view = m_explorer.view();
    const int count = canComposite(stack) ? std::min(stack.axes.c, mostListed) : 0;
    const int chosen = m_explorer.placeOn(StackAxis::Channel);
    std::vector<ChannelBox::Row> rows;
    for (int channel = 0; channel < count; ++channel) {
        const QString name = qt(stack.metadata.channel(channel).name).simplified();
        rows.push_back(
            {name.isEmpty() ? tr("Channel %1").arg(channel + 1) : name,
             view.isComposite ? !view.hiddenChannels.contains(channel) : channel == chosen,
             QColor(m_explorer.tintOf(channel))});
    }
    m_list->showRows(rows, chosen);
}

} // namespace slicewise
