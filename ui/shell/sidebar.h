#pragma once

#include "ui/shell/view_switcher.h"

#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

namespace slicewise {

// The switch between the views, what is open, and the recipe or a view's own panel.
class Sidebar : public QScrollArea {
    Q_OBJECT

public:
    Sidebar(WindowModel& model, const ViewSwitcher& views);

    QSize sizeHint() const override { return minimumSize(); }

private:
    void showStack();

    Workspace& m_workspace;
    const ViewSwitcher& m_views;
    QLabel* m_name;
    QLabel* m_summary;
    QToolButton* m_correct;
    std::map<const ViewPage*, QWidget*> m_ownPanels;
};

} // namespace slicewise
