#pragma once

#include "app/workspace/workspace.h"
#include "ui/image_view.h"
#include "ui/segment_bar.h"

#include <QFrame>
#include <QLabel>

namespace slicewise {

// One lane of the race: its strategy, its picture and its figures.
class LanePanel : public QFrame {
    Q_OBJECT

public:
    LanePanel(Workspace& workspace, int lane, Viewport& viewport);
    ImageView* picture() const { return m_picture; }

private:
    QLayout* makeHeader();
    QLayout* makeLegend();
    void showPosition();
    void showFigures();

    Workspace& m_workspace;
    int m_lane;
    ImageView* m_picture;
    QLabel* m_time;
    QLabel* m_position;
    SegmentBar* m_progress;
    SegmentBar* m_phaseBar;
    std::vector<std::pair<Phase, QLabel*>> m_phaseTimes;
    QLabel* m_counts;
};

} // namespace slicewise
