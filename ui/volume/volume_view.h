#pragma once

#include "ui/shell/view_page.h"
#include "ui/volume/volume_actions.h"
#include "ui/volume/volume_pane.h"

class QLabel;

namespace slicewise {

// The source or the recipe's result as a whole volume.
class VolumeView : public ViewPage {
    Q_OBJECT

public:
    explicit VolumeView(const ViewHost& host);

    ImageView* mainPicture() const override { return m_pane; }
    QWidget* subject() override { return m_pane; }
    std::chrono::milliseconds settlingTime() const override;
    void setCurrent(bool isCurrent) override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QLayout* makeTools(const QList<QAction*>& otherActions) const;
    QWidget* makeCard();
    QWidget* makeLookControls();
    void showCaption();

    VolumeController& m_controller;
    VolumeActions m_actions;
    VolumePane* m_pane;
    QLabel* m_title;
    QLabel* m_caption;
    Panel* m_look = nullptr;
    bool m_isCurrent = false;
};

} // namespace slicewise
