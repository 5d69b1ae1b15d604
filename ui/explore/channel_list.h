#pragma once

#include "app/explore/explorer.h"

#include <QWidget>

class QListWidget;

namespace slicewise {

// The stack's channels, each with its switch and colour. The histograms follow the chosen one.
class ChannelList : public QWidget {
    Q_OBJECT

public:
    explicit ChannelList(Explorer& explorer);

private:
    void showChannels();
    void chooseColour();

    Explorer& m_explorer;
    QListWidget* m_list;
};

} // namespace slicewise
