#pragma once

#include "app/workspace/workspace.h"
#include "ui/image_view.h"

#include <QLabel>
#include <QSlider>

namespace slicewise {

// The source and its result side by side, with linked pan and zoom.
class ExploreView : public QWidget {
    Q_OBJECT

public:
    ExploreView(Workspace& workspace, Viewport& viewport);

    // The one that keys zoom.
    ImageView* mainPicture() const { return m_result; }

private:
    QWidget* makeCard(const QString& title, ImageView* picture, int pane);
    QString captionOf(int pane) const;
    void showSlice();

    Workspace& m_workspace;
    ImageView* m_result;
    QSlider* m_slider;
    QLabel* m_sliceCaption;
};

} // namespace slicewise
