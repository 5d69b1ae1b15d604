#pragma once

#include "ui/shell/view_page.h"

#include <QStackedWidget>

class QMenuBar;

namespace slicewise {

// Holds a page for each view in the list of views, and shows one of them.
class ViewSwitcher : public QStackedWidget {
    Q_OBJECT

public:
    // Adds an item for each view to the View menu.
    explicit ViewSwitcher(QMenu* viewMenu);

    // Makes the pages, and fills in the host's functions for each. Their menus follow those that
    // the menu bar has by now.
    void addPages(ViewHost host, QMenuBar* menuBar);

    void showView(View view);
    View currentView() const { return m_current; }
    ViewPage& currentPage() const { return pageOf(m_current); }
    ViewPage& pageOf(View view) const { return *m_pages.at(static_cast<int>(view)); }
    const std::vector<ViewPage*>& pages() const { return m_pages; }
    const QList<QAction*>& viewActions() const { return m_actions; }

signals:
    void viewShown();

private:
    QMenu* m_viewMenu;
    QAction* m_endOfViews = nullptr; // The separator that the views' submenus stand before.
    QList<QAction*> m_actions;
    std::vector<ViewPage*> m_pages;
    View m_current = firstView;
};

} // namespace slicewise
