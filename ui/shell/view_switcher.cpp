#include "ui/shell/view_switcher.h"

#include "ui/canvas/image_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QScrollArea>

namespace slicewise {
namespace {

struct PageKind {
    View view;
    const char* menuText;
    std::unique_ptr<ViewPage> (*make)(const ViewHost&);
};

#define SLICEWISE_PAGE_KIND(Title, name) PageKind{View::Title, "&" #Title, make##Title##Page},
constexpr std::array pageKinds{SLICEWISE_VIEWS(SLICEWISE_PAGE_KIND)};
#undef SLICEWISE_PAGE_KIND

} // namespace

ViewSwitcher::ViewSwitcher(QMenu* viewMenu) : m_viewMenu(viewMenu)
{
    auto* exclusive = new QActionGroup(this);
    for (const PageKind& kind : pageKinds) {
        const auto digit = static_cast<Qt::Key>(Qt::Key_1 + static_cast<int>(kind.view));
        m_actions << addItem(viewMenu, tr(kind.menuText), {Qt::CTRL | digit},
                             [this, view = kind.view] { showView(view); });
        exclusive->addAction(m_actions.back())->setCheckable(true);
    }
    m_endOfViews = viewMenu->addSeparator();
}

void ViewSwitcher::addPages(ViewHost host, QMenuBar* menuBar)
{
    // A later view's menus stand before an earlier view's, so that Run stays next to Help.
    const qsizetype firstMenu = menuBar->actions().size();
    host.addViewSubmenu = [this](const QString& title) {
        auto* menu = new QMenu(title, m_viewMenu);
        m_viewMenu->insertMenu(m_endOfViews, menu);
        return menu;
    };
    for (const PageKind& kind : pageKinds) {
        host.addMenu = [menuBar,
                        before = menuBar->actions().value(firstMenu)](const QString& title) {
            auto* menu = new QMenu(title, menuBar);
            menuBar->insertMenu(before, menu);
            return menu;
        };
        host.showView = [this, view = kind.view] {
            if (view != m_current)
                showView(view);
        };
        addWidget(makeScrolling(m_pages.emplace_back(kind.make(host).release())));
    }
}

void ViewSwitcher::showView(View view)
{
    m_current = view;
    setCurrentIndex(static_cast<int>(view));
    m_actions[static_cast<int>(view)]->setChecked(true);
    for (ViewPage* page : m_pages)
        page->setCurrent(page == &currentPage());
    if (ImageView* picture = currentPage().mainPicture())
        picture->setFocus();
    emit viewShown();
}

} // namespace slicewise
