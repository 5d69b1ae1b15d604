#pragma once

#include "app/window/settings.h"
#include "ui/canvas/viewport.h"
#include "ui/compare/compare_menus.h"
#include "ui/explore/explore_actions.h"

#include <QMainWindow>

class QStackedWidget;

namespace slicewise {

class CompareView;
class ExploreView;
class ImageView;
class StatusLine;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    // The workspace must outlive the window.
    MainWindow(Workspace& workspace, Settings settings);
    ~MainWindow() override;

    // As they are now.
    Settings settings() const;

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addViewMenu();
    void addPlotItems();
    void layOut();
    void showView(View view);
    void reportVisibility();
    ImageView* mainPicture() const;

    Workspace& m_workspace;
    Settings m_settings;
    bool m_isOnScreen = false;
    Viewport m_viewport;
    QList<QAction*> m_viewActions; // By View.
    RunActions m_runActions;
    QList<QAction*> m_zoomActions;
    ExploreActions m_exploreActions;
    QMenu* m_exportMenu = nullptr;
    QMenu* m_plotMenu = nullptr;
    QStackedWidget* m_views = nullptr;
    CompareView* m_compare = nullptr;
    ExploreView* m_explore = nullptr;
    StatusLine* m_status = nullptr;
};

} // namespace slicewise
