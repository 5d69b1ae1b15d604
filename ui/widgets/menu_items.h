#pragma once

#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>

#include <array>

namespace slicewise {

template <class Handler>
QAction* addItem(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, Handler handler)
{
    QAction* action = menu->addAction(text);
    action->setShortcuts(keys);
    if (!keys.isEmpty())
        action->setToolTip(action->toolTip() + " (" + keys.first().toString() + ")");
    QObject::connect(action, &QAction::triggered, menu, std::move(handler));
    return action;
}

// A menu is a window of its own.
inline QWidget* mainWindowOf(QWidget* menu)
{
    while (qobject_cast<QMenu*>(menu))
        menu = menu->parentWidget();
    return menu->window();
}

inline void sayInStatusBar(QWidget* part, const QString& text)
{
    static_cast<QMainWindow*>(mainWindowOf(part))->statusBar()->showMessage(text, 4000);
}

struct Direction {
    const char* name;
    Qt::Key key;
    double x;
    double y;
};

inline constexpr std::array directions{
    Direction{"Left", Qt::Key_Left, -1, 0}, Direction{"Right", Qt::Key_Right, 1, 0},
    Direction{"Up", Qt::Key_Up, 0, -1}, Direction{"Down", Qt::Key_Down, 0, 1}};

} // namespace slicewise
