#pragma once

#include "app/compare/racer.h"

#include <QComboBox>
#include <QMenu>

namespace slicewise {

// A lane's strategy: a list of the named ones, and a menu with each knob.
class StrategyPicker : public QWidget {
    Q_OBJECT

public:
    StrategyPicker(Racer& racer, int lane);

private:
    void showStrategy();
    void fillMenu();
    void choose(const Strategy& strategy);
    QString whyNot(const Strategy& strategy) const;

    Racer& m_racer;
    int m_lane;
    QComboBox* m_list;
    QMenu* m_menu;
    std::vector<Strategy> m_listed;
};

} // namespace slicewise
