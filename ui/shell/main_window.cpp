#include "ui/shell/main_window.h"

#include "ui/compare/compare_view.h"
#include "ui/compare/plot_tabs.h"
#include "ui/explore/explore_view.h"
#include "ui/shell/banner.h"
#include "ui/shell/device_strip.h"
#include "ui/shell/export_strip.h"
#include "ui/shell/file_menus.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/status_line.h"
#include "ui/shell/view_menus.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"
#include "ui/widgets/theme.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace slicewise {
namespace {

std::vector<std::string> droppedFiles(const QDropEvent& event)
{
    std::vector<std::string> paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile())
            paths.push_back(url.toLocalFile().toStdString());
    }
    std::ranges::sort(paths); // A file manager lists them in no order that the user has meant.
    return paths;
}

// A control that was reached with Tab keeps the keys that work it.
bool isForFocusedControl(const QKeyEvent& event)
{
    const QWidget* focus = QApplication::focusWidget();
    if (event.key() == Qt::Key_Space)
        return qobject_cast<const QAbstractButton*>(focus);
    const bool moves = event.key() >= Qt::Key_Home && event.key() <= Qt::Key_PageDown;
    return moves
           && (qobject_cast<const QAbstractSlider*>(focus) || qobject_cast<const QTabBar*>(focus)
               || qobject_cast<const QAbstractItemView*>(focus));
}

} // namespace

MainWindow::MainWindow(Workspace& workspace, Settings settings)
    : m_workspace(workspace), m_settings(std::move(settings))
{
    const WindowState state{[this] { return m_settings.view; },
                            [this] {
                                return (m_settings.view == View::Explore ? m_explore->card()
                                                                         : m_compare)
                                    ->grab()
                                    .toImage();
                            }};
    m_exportMenu = addFileItems(menuBar()->addMenu(tr("&File")), workspace, m_settings, state);
    addEditItems(menuBar()->addMenu(tr("E&dit")), workspace, state);
    addViewMenu();
    m_exploreActions = addExploreItems(menuBar()->addMenu(tr("E&xplore")), workspace, [this] {
        if (m_settings.view != View::Explore)
            showView(View::Explore);
    });
    m_runActions = addRunItems(menuBar()->addMenu(tr("&Run")), workspace);
    addExperimentItems(menuBar()->addMenu(tr("&Experiments")), workspace);
    addHelpItems(menuBar()->addMenu(tr("&Help")), this);
    layOut();
    addPlotItems();
    showView(m_settings.view);
    setAcceptDrops(true);
    if (!restoreGeometry(m_settings.geometry) || width() < minimumSizeHint().width())
        resize(QSize(1360, 920).boundedTo(screen()->availableSize()));
    m_compare->findChild<QSplitter*>()->restoreState(m_settings.laneSplit);
    workspace.explorer().edit([this](ViewState& view) {
        view.arrangement = m_settings.arrangement;
        view.showsSections = m_settings.showsSections;
    });

    connect(&workspace, &Workspace::opened, this, [this] {
        const Recording* recording = m_workspace.recording();
        setWindowTitle(
            shortNameOf(recording ? recording->comparison.input : m_workspace.stack()->input.name())
            + " - slicewise");
        const ViewState view = m_workspace.explorer().view();
        m_viewport.show(view.zoom, {view.centre.x, view.centre.y});
    });
    connect(&workspace, &Workspace::viewRequested, this, [this](View view) {
        showView(view);
        m_workspace.setPaused(false);
    });
}

MainWindow::~MainWindow()
{
    delete centralWidget(); // Its pictures use the viewport, which would otherwise go first.
}

Settings MainWindow::settings() const
{
    Settings now = m_settings;
    now.theme = currentTheme();
    now.geometry = saveGeometry();
    now.laneSplit = m_compare->findChild<QSplitter*>()->saveState();
    now.arrangement = m_workspace.explorer().view().arrangement;
    now.showsSections = m_workspace.explorer().view().showsSections;
    if (m_workspace.isRecipeEdited())
        now.recipe = m_workspace.recipe();
    return now;
}

void MainWindow::addViewMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    m_viewActions = {
        addItem(menu, tr("&Compare"), {Qt::CTRL | Qt::Key_1}, [this] { showView(View::Compare); }),
        addItem(menu, tr("&Explore"), {Qt::CTRL | Qt::Key_2}, [this] { showView(View::Explore); }),
    };
    auto* exclusive = new QActionGroup(this);
    for (QAction* action : m_viewActions)
        exclusive->addAction(action)->setCheckable(true);
    m_plotMenu = menu->addMenu(tr("Pl&ot"));

    menu->addSeparator();
    m_zoomActions = addZoomItems(menu, m_viewport, [this] { return mainPicture(); });
    menu->addSeparator();
    addThemeItem(menu);
}

void MainWindow::addPlotItems()
{
    PlotTabs* plots = m_compare->plots();
    addExportItems(m_exportMenu, m_workspace, plots);
    for (int tab = 0; tab < plots->titles().size(); ++tab) {
        addItem(m_plotMenu, plots->titles()[tab], {Qt::ALT | Qt::Key(Qt::Key_1 + tab)},
                [this, plots, tab] {
                    showView(View::Compare);
                    plots->showTab(tab);
                });
    }
}

void MainWindow::layOut()
{
    m_compare = new CompareView(m_workspace, m_viewport, m_runActions.buttons);
    m_explore = new ExploreView(m_workspace, m_viewport, m_exploreActions,
                                m_zoomActions + m_exportMenu->actions().first(1));
    m_views = new QStackedWidget;
    m_views->addWidget(m_compare);
    m_views->addWidget(m_explore);

    auto* stage = new QVBoxLayout;
    stage->setContentsMargins(12, 10, 12, 10);
    stage->setSpacing(10);
    stage->addWidget(new DeviceStrip(m_workspace));
    stage->addWidget(new Banner(m_workspace));
    stage->addWidget(new ExportStrip(m_workspace.exports()));
    stage->addWidget(m_views, 1);

    setCentralWidget(new QWidget);
    auto* layout = new QHBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(new Sidebar(m_workspace, m_viewActions));
    layout->addLayout(stage, 1);

    m_status = new StatusLine(m_workspace);
    setStatusBar(m_status);
    for (ImageView* picture : findChildren<ImageView*>()) {
        m_status->countFramesOf(picture);
        connect(picture, &ImageView::frameSwapped, &m_workspace, &Workspace::noteFrameShown);
    }
    // A button that kept the focus after a click would take Space from the race.
    for (QAbstractButton* button : findChildren<QAbstractButton*>())
        button->setFocusPolicy(Qt::TabFocus);
}

void MainWindow::showView(View view)
{
    m_settings.view = view;
    m_views->setCurrentIndex(static_cast<int>(view));
    m_viewActions[static_cast<int>(view)]->setChecked(true);
    for (QAction* action : m_runActions.onlyInCompare)
        action->setEnabled(view == View::Compare);
    m_exploreActions.play->setEnabled(view == View::Explore); // Space pauses the race there.
    m_status->setView(view);
    mainPicture()->setFocus();
    reportVisibility();
}

void MainWindow::reportVisibility()
{
    m_workspace.setVisibleView(m_isOnScreen && !isMinimized() ? std::optional(m_settings.view)
                                                              : std::nullopt);
}

ImageView* MainWindow::mainPicture() const
{
    return m_settings.view == View::Compare ? m_compare->mainPicture() : m_explore->mainPicture();
}

bool MainWindow::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::Show:
    case QEvent::Hide: // The window system hides it too, as when it moves to another desktop.
        m_isOnScreen = event->type() == QEvent::Show;
        [[fallthrough]];
    case QEvent::WindowStateChange:
        reportVisibility();
        break;
    case QEvent::WindowActivate: // The user may come back from a program that wrote the input.
        m_workspace.checkInput();
        break;
    case QEvent::UpdateRequest:
        if (m_settings.view == View::Explore)
            m_workspace.explorer().catchUp();
        break;
    case QEvent::ShortcutOverride:
        if (isForFocusedControl(*static_cast<QKeyEvent*>(event))) {
            event->accept();
            return true;
        }
        break;
    default:
        break;
    }
    return QMainWindow::event(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_workspace.exports().isBusy())
        return;
    event->ignore();
    auto* question = new QMessageBox(QMessageBox::NoIcon, tr("Quit"),
                                     tr("An export is still running. Quitting now leaves no file."),
                                     QMessageBox::Cancel, this);
    connect(
        question->addButton(tr("Quit"), QMessageBox::DestructiveRole), &QAbstractButton::clicked,
        this,
        [this] {
            while (m_workspace.exports().isBusy())
                m_workspace.exports().cancel();
            close();
        },
        Qt::QueuedConnection);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->open();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedFiles(*event).empty()) {
        event->setDropAction(Qt::CopyAction); // After a move, the file manager would delete it.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    Input input;
    input.paths = droppedFiles(*event);
    m_workspace.open(input);
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace slicewise
