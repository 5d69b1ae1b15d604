#pragma once

#include "app/workspace/workspace.h"

#include <QLabel>
#include <QScrollArea>

namespace slicewise {

// The switch between the views, what is open, and the recipe.
class Sidebar : public QScrollArea {
    Q_OBJECT

public:
    Sidebar(Workspace& workspace, const QList<QAction*>& viewActions);

private:
    void showName(const std::string& name);
    void showStack();

    Workspace& m_workspace;
    QAction* m_compareAction;
    QLabel* m_name;
    QLabel* m_summary;
};

} // namespace slicewise
