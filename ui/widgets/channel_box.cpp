#include "ui/widgets/channel_box.h"

#include "ui/widgets/controls.h"

#include <QColorDialog>

namespace slicewise {

ChannelBox::ChannelBox()
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::TabFocus); // After a click, the arrows still belong to the picture.
}

ChannelBox::Row ChannelBox::rowAt(int index) const
{
    return {item(index)->text(), isOn(index), item(index)->data(Qt::UserRole).value<QColor>()};
}

std::set<int> ChannelBox::rowsThatAreOff() const
{
    std::set<int> rows;
    for (int index = 0; index < count(); ++index) {
        if (!isOn(index))
            rows.insert(index);
    }
    return rows;
}

void ChannelBox::showRows(const std::vector<Row>& rows, int chosen)
{
    constexpr int mostRowsInSight = 8;
    const QSignalBlocker blocker(this);
    while (count() > std::ssize(rows))
        delete takeItem(count() - 1);
    for (int index = 0; index < std::ssize(rows); ++index) {
        const Row& row = rows[index];
        if (index < count() && rowAt(index) == row)
            continue;
        QListWidgetItem* shown = index < count() ? item(index) : new QListWidgetItem(this);
        shown->setText(row.name);
        shown->setToolTip(plainToolTip(row.name));
        shown->setCheckState(row.isOn ? Qt::Checked : Qt::Unchecked);
        shown->setData(Qt::UserRole, row.colour);
        shown->setIcon(swatchIcon(row.colour));
    }
    setCurrentRow(chosen);
    if (count() > 0)
        setFixedHeight(std::min(count(), mostRowsInSight) * sizeHintForRow(0) + 2 * frameWidth()
                       + 2);
}

void ChannelBox::askForColour()
{
    if (currentRow() < 0)
        return;
    auto* dialog = new QColorDialog(rowAt(currentRow()).colour, window());
    dialog->setObjectName("colourDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this,
            [this, row = currentRow()](const QColor& colour) {
                emit colourChosen(row, colour.rgb() & RGB_MASK);
            });
    dialog->open();
}

} // namespace slicewise
