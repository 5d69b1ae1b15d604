#pragma once

#include "app/explore/explorer.h"

#include <QWidget>

namespace slicewise {

class ChannelBox;

// The stack's channels, each with its switch and colour. The histograms follow the chosen one.
class ChannelList : public QWidget {
    Q_OBJECT

public:
    explicit ChannelList(Explorer& explorer);

private:
    void showChannels();

    Explorer& m_explorer;
    ChannelBox* m_list;
};

} // namespace slicewise
