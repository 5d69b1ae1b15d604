#pragma once

#include "app/window/settings.h"
#include "ui/canvas/viewport.h"
#include "ui/shell/paint_pacer.h"
#include "ui/shell/view_switcher.h"

#include <QMainWindow>

namespace slicewise {

// The frame round the views: menus, sidebar, messages and status line. It knows no view by name.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    // The model must outlive the window.
    MainWindow(WindowModel& model, Settings settings);
    ~MainWindow() override;

    // The settings as they are now.
    Settings settings() const;
    const ViewPage& pageOf(View view) const { return m_views->pageOf(view); }

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    QMenu* createPopupMenu() override { return nullptr; }
    void resizeEvent(QResizeEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenusAndViews();
    Panel* addPanel(Qt::DockWidgetArea side, Panel* panel);
    void restorePanels();
    void layOut();
    void showTitle();
    void reportVisibility();

    WindowModel& m_model;
    Settings m_settings;
    bool m_isOnScreen = false;
    bool m_mayQuit = false;
    Viewport m_viewport;
    PaintPacer m_pacer{*this};
    ViewSwitcher* m_views = nullptr;
    QByteArray m_wideLayout; // Of the panels, while the window is too narrow for it.
    QMenu* m_panelsMenu = nullptr;
};

} // namespace slicewise
