#pragma once

#include <QListWidget>

#include <set>

namespace slicewise {

// A list of channels, each with its switch and colour. It is as high as its first few rows.
class ChannelBox : public QListWidget {
    Q_OBJECT

public:
    struct Row {
        QString name;
        bool isOn = true;
        QColor colour;

        bool operator==(const Row&) const = default;
    };

    ChannelBox();

    // It emits no signal.
    void showRows(const std::vector<Row>& rows, int chosen);
    std::set<int> rowsThatAreOff() const;

    // Opens a dialog for the chosen row.
    void askForColour();

signals:
    void colourChosen(int row, std::uint32_t colour);

private:
    bool isOn(int row) const { return item(row)->checkState() == Qt::Checked; }
    Row rowAt(int index) const;
};

} // namespace slicewise
