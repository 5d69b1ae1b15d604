#pragma once

#include "app/workspace/workspace.h"

#include <QComboBox>
#include <QMenu>

namespace slicewise {

// A lane's strategy: a list of the named ones, and a menu with each knob.
class StrategyPicker : public QWidget {
    Q_OBJECT

public:
    StrategyPicker(Workspace& workspace, int lane);

private:
    void showStrategy();
    void fillMenu();
    void choose(const Strategy& strategy);
    QString whyNot(const Strategy& strategy) const;

    Workspace& m_workspace;
    int m_lane;
    QComboBox* m_list;
    QMenu* m_menu;
    std::vector<Strategy> m_listed;
};

} // namespace slicewise
