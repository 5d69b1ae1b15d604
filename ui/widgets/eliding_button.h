#pragma once

#include <QPushButton>
#include <QStyleOptionButton>
#include <QStylePainter>

namespace slicewise {

// A button for a file's name. It takes the room that it is given, and leaves out the name's middle.
class ElidingButton final : public QPushButton {
public:
    explicit ElidingButton(QString name) : QPushButton(name.replace('&', "&&"))
    {
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        constexpr int margins = 12;
        QStyleOptionButton look;
        initStyleOption(&look);
        look.text = fontMetrics().elidedText(look.text, Qt::ElideMiddle, width() - margins,
                                             Qt::TextShowMnemonic);
        QStylePainter(this).drawControl(QStyle::CE_PushButton, look);
    }
};

} // namespace slicewise
