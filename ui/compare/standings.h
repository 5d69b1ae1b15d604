#pragma once

#include "app/compare/racer.h"

#include <QWidget>

class QLabel;

namespace slicewise {

class SegmentBar;

// Who is ahead, and by how much: a bar for each lane's time once through, all on one scale.
class Standings : public QWidget {
    Q_OBJECT

public:
    explicit Standings(const Racer& racer);

private:
    struct Row {
        QLabel* name;
        SegmentBar* bar;
        QLabel* time;
        QLabel* standing;
    };

    void refresh();

    const Racer& m_racer;
    std::vector<Row> m_rows;
};

} // namespace slicewise
