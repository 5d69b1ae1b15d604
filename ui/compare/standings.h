#pragma once

#include "app/workspace/workspace.h"

#include <QWidget>

class QLabel;

namespace slicewise {

class SegmentBar;

// Who is ahead, and by how much: a bar for each lane's time once through, all on one scale.
class Standings : public QWidget {
    Q_OBJECT

public:
    explicit Standings(const Workspace& workspace);

private:
    struct Row {
        QLabel* name;
        SegmentBar* bar;
        QLabel* time;
        QLabel* standing;
    };

    void refresh();

    const Workspace& m_workspace;
    std::vector<Row> m_rows;
};

} // namespace slicewise
