#pragma once

#include "app/workspace/workspace.h"
#include "ui/canvas/image_view.h"

#include <QLabel>

namespace slicewise {

class LanePanel;
class PlotTabs;

class CompareView : public QWidget {
    Q_OBJECT

public:
    // The actions become buttons beside the verdict.
    CompareView(Workspace& workspace, Viewport& viewport, const QList<QAction*>& actions);

    // The one that keys zoom.
    ImageView* mainPicture() const;
    PlotTabs* plots() const { return m_plots; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLayout* makeHeader(const QList<QAction*>& actions);
    void showLanes();
    void showVerdict();

    Workspace& m_workspace;
    QLabel* m_headline;
    QLabel* m_beside;
    QLabel* m_advice;
    QLabel* m_caveats;
    std::vector<LanePanel*> m_lanes;
    PlotTabs* m_plots;
};

} // namespace slicewise
