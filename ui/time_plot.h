#pragma once

#include "app/workspace/workspace.h"

#include <QWidget>

namespace slicewise {

// Each lane's time per slice over the last few seconds.
class TimePlot : public QWidget {
    Q_OBJECT

public:
    explicit TimePlot(const Workspace& workspace);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Workspace& m_workspace;
};

} // namespace slicewise
