#pragma once

#include "app/workspace/workspace.h"
#include "ui/image_view.h"

#include <QLabel>

namespace slicewise {

class CompareView : public QWidget {
    Q_OBJECT

public:
    // The actions become buttons beside the headline.
    CompareView(Workspace& workspace, Viewport& viewport, const QList<QAction*>& actions);

    // The one that keys zoom.
    ImageView* mainPicture() const { return m_mainPicture; }

private:
    QLayout* makeHeader(const QList<QAction*>& actions);
    QWidget* makePlotCard();
    void showVerdict();

    Workspace& m_workspace;
    QLabel* m_headline;
    QLabel* m_advice;
    QLabel* m_workload;
    ImageView* m_mainPicture = nullptr;
};

} // namespace slicewise
