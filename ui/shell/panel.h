#pragma once

#include <QDockWidget>

namespace slicewise {

// A part of the window that can be docked at either side, or folded away. It is in sight while the
// user wants it and it has something to show. Its title follows that of its contents.
class Panel : public QDockWidget {
    Q_OBJECT

public:
    Panel(const char* name, const QString& title, QWidget* contents);

    // It is checked while the user wants the panel.
    QAction* wanted() const { return m_wanted; }
    void setApplies(bool applies);
    void updateVisibility();

private:
    QAction* m_wanted;
    bool m_applies = true;
};

} // namespace slicewise
