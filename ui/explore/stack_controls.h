#pragma once

#include "app/explore/explorer.h"

#include <QWidget>

class QBoxLayout;

namespace slicewise {

// Playing, its rate, and a slider for each axis that the stack has.
class StackControls : public QWidget {
    Q_OBJECT

public:
    StackControls(Explorer& explorer, QAction* play);

private:
    void addSlider(QBoxLayout* row, StackAxis axis, const QString& name, const QString& title,
                   const QString& keys);

    Explorer& m_explorer;
};

} // namespace slicewise
