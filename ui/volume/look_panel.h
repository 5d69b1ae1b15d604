#pragma once

#include "app/volume/volume_controller.h"

#include <QWidget>

class QLineEdit;
class QPushButton;

namespace slicewise {

class ChannelBox;
class TransferEditor;

// The channels with their switches and colours, and how the chosen one's values become light.
class LookPanel : public QWidget {
    Q_OBJECT

public:
    explicit LookPanel(VolumeController& controller);

private:
    void layOut();
    int chosenChannel() const;
    // The limits, or in Surface the level alone. Nothing until the channel has been measured.
    std::vector<double> handles() const;
    void setHandle(int handle, double value);
    void takeTyped(int handle);
    void showChannels();
    void showLook();

    VolumeController& m_controller;
    ChannelBox* m_channels;
    TransferEditor* m_transfer;
    std::array<QLineEdit*, 2> m_values;
    QPushButton* m_colour;
};

} // namespace slicewise
