#include "ui/shell/main_window.h"

#include "ui/shell/banner.h"
#include "ui/shell/device_strip.h"
#include "ui/shell/export_strip.h"
#include "ui/shell/file_menus.h"
#include "ui/shell/key_sharing.h"
#include "ui/shell/panel.h"
#include "ui/shell/quit_question.h"
#include "ui/shell/sidebar.h"
#include "ui/shell/status_line.h"
#include "ui/shell/view_menus.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QTabWidget>
#include <QToolButton>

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

QWidget* makeViewSwitch(const QList<QAction*>& actions)
{
    auto* viewSwitch = new QWidget;
    viewSwitch->setObjectName("viewSwitch");
    auto* layout = new QHBoxLayout(viewSwitch);
    layout->setContentsMargins(0, 3, 8, 3);
    layout->setSpacing(3);
    for (QAction* action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        layout->addWidget(button);
    }
    return viewSwitch;
}

} // namespace

MainWindow::MainWindow(WindowModel& model, Settings settings)
    : m_model(model), m_settings(std::move(settings))
{
    addMenusAndViews();
    layOut();
    restorePanels();
    connect(m_views, &ViewSwitcher::viewShown, this, &MainWindow::reportVisibility);
    m_views->showView(m_settings.view);
    setAcceptDrops(true);
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) {
        if (isAncestorOf(now))
            now->installEventFilter(this);
    });
    shareKeys(this, [this] {
        if (ImageView* picture = m_views->currentPage().mainPicture())
            picture->setFocus();
    });
    setMinimumSize(640, 400);
    constexpr QSize frame(6, 40); // The real one is known only once the window is shown.
    if (!restoreGeometry(m_settings.geometry))
        resize(QSize(1360, 920).boundedTo(screen()->availableSize() - frame));
    for (ViewPage* page : m_views->pages()) {
        page->restoreSettings(m_settings.ofViews);
        connect(page, &ViewPage::pictureCame, this, [this] { m_pacer.notePicture(); });
    }

    connect(&model.workspace(), &Workspace::opened, this, &MainWindow::showTitle);
    // A race must be out of sight before it hears of a stack, or it would start to read planes.
    connect(&model.workspace(), &Workspace::adopting, this, [this](const Opened& found) {
        const View view = m_views->currentView();
        if ((found.isUsersFile && view != View::Volume)
            || (view == View::Compare && hasLargePlanes(found.stack->source->info())))
            m_views->showView(View::Explore);
    });
    connect(&model.workspace(), &Workspace::viewRequested, m_views, &ViewSwitcher::showView);
}

MainWindow::~MainWindow()
{
    qDeleteAll(findChildren<Panel*>()); // They use the pages.
    delete centralWidget(); // The pictures use the viewport, which would otherwise go first.
}

Settings MainWindow::settings() const
{
    Settings now = m_settings;
    now.view = m_views->currentView();
    now.theme = currentTheme();
    now.geometry = saveGeometry();
    now.panels = m_wideLayout.isEmpty() ? saveState() : m_wideLayout;
    now.foldedPanels.clear();
    for (const Panel* panel : findChildren<Panel*>()) {
        if (!panel->wanted()->isChecked())
            now.foldedPanels << panel->objectName();
    }
    for (const ViewPage* page : m_views->pages())
        page->rememberSettings(now.ofViews);
    if (m_model.workspace().isRecipeEdited())
        now.recipe = m_model.workspace().recipe();
    return now;
}

void MainWindow::addMenusAndViews()
{
    const WindowState state{[this] { return m_views->currentView(); },
                            [this] { return m_views->currentPage().subject()->grab().toImage(); }};
    QMenu* exportMenu = addFileItems(menuBar()->addMenu(tr("&File")), m_model, m_settings, state);
    addEditItems(menuBar()->addMenu(tr("E&dit")), m_model, state);

    QMenu* viewMenu = menuBar()->addMenu(tr("&View"));
    m_views = new ViewSwitcher(viewMenu);
    const QList<QAction*> zoomActions =
        addZoomItems(viewMenu, [this] { return m_views->currentPage().mainPicture(); });
    viewMenu->addSeparator();
    m_panelsMenu = viewMenu->addMenu(tr("Pane&ls"));
    addThemeItem(viewMenu);

    m_views->addPages(
        {m_model, m_viewport, exportMenu, zoomActions + exportMenu->actions().first(1),
         [this](const char* name, const QString& title, QWidget* contents) {
             contents->setProperty("role", "panel");
             contents->setAttribute(Qt::WA_StyledBackground);
             return addPanel(Qt::RightDockWidgetArea, new Panel(name, title, contents));
         }},
        menuBar());
    addHelpItems(menuBar()->addMenu(tr("&Help")), this);
}

Panel* MainWindow::addPanel(Qt::DockWidgetArea side, Panel* panel)
{
    addDockWidget(side, panel);
    m_panelsMenu->addAction(panel->wanted());
    // The focus of a panel that goes would otherwise fall to some button, which then takes Space.
    connect(panel->wanted(), &QAction::toggled, this, [this] {
        if (ImageView* picture = m_views->currentPage().mainPicture())
            picture->setFocus();
    });
    return panel;
}

void MainWindow::restorePanels()
{
    restoreState(m_settings.panels);
    for (Panel* panel : findChildren<Panel*>()) {
        panel->wanted()->setChecked(!m_settings.foldedPanels.contains(panel->objectName()));
        panel->updateVisibility();
    }
}

void MainWindow::layOut()
{
    auto* stage = new QVBoxLayout;
    stage->setContentsMargins(8, 8, 8, 6);
    stage->setSpacing(10);
    stage->addWidget(new DeviceStrip(m_model.worker()));
    stage->addWidget(new Banner(m_model));
    stage->addWidget(new ExportStrip(m_model.exports()));
    stage->addWidget(m_views, 1);

    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(stage);
    addPanel(Qt::LeftDockWidgetArea,
             new Panel("recipeDock", tr("Recipe"), new Sidebar(m_model, *m_views)))
        ->wanted()
        ->setShortcut(Qt::Key_F9);
    menuBar()->setCornerWidget(makeViewSwitch(m_views->viewActions()));

    auto* status = new StatusLine(m_model, *m_views);
    setStatusBar(status);
    for (ImageView* picture : findChildren<ImageView*>()) {
        status->countFramesOf(picture);
        connect(picture, &ImageView::frameSwapped, &m_model.worker(), &Worker::noteFrameShown);
    }
    // A button that kept the focus after a click would take Space from the race.
    for (QAbstractButton* button : findChildren<QAbstractButton*>())
        button->setFocusPolicy(Qt::TabFocus);
}

void MainWindow::showTitle()
{
    std::string name = m_model.workspace().stack()->input.name();
    for (const ViewPage* page : m_views->pages()) {
        if (std::string own = page->nameInTitle(); !own.empty())
            name = std::move(own);
    }
    setWindowTitle(shortNameOf(name) + " - slicewise");
}

void MainWindow::reportVisibility()
{
    m_model.setVisibleView(m_isOnScreen && !isMinimized() ? std::optional(m_views->currentView())
                                                          : std::nullopt);
}

bool MainWindow::event(QEvent* event)
{
    switch (event->type()) {
    case QEvent::Show:
    case QEvent::Hide: // The window system also hides a window that moves to another desktop.
        m_isOnScreen = event->type() == QEvent::Show;
        [[fallthrough]];
    case QEvent::WindowStateChange:
        reportVisibility();
        break;
    case QEvent::WindowActivate: // The user may come back from a program that wrote the input.
        m_model.workspace().checkInput();
        break;
    case QEvent::UpdateRequest:
        if (m_pacer.putsOff(m_views->currentPage().awaitsPicture()))
            return true;
        break;
    default:
        break;
    }
    return QMainWindow::event(event);
}

// A field takes Ctrl+E for End, though it is the key that exports what has just been typed. A
// number takes effect at once, so undoing it is the window's business too.
bool MainWindow::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    const auto& key = *static_cast<QKeyEvent*>(event);
    return key.keyCombination() == (Qt::CTRL | Qt::Key_E)
           || (qobject_cast<QAbstractSpinBox*>(watched)
               && (key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo)));
}

// A narrow window has room for one column of panels, so they become its tabs.
void MainWindow::resizeEvent(QResizeEvent* /*event*/)
{
    const bool isNarrow = width() < fontMetrics().horizontalAdvance('0') * 152;
    if (isNarrow != m_wideLayout.isEmpty())
        return;
    auto* recipe = findChild<Panel*>("recipeDock");
    if (isNarrow)
        m_wideLayout = saveState();
    else
        restoreState(std::exchange(m_wideLayout, {}));
    for (Panel* panel : findChildren<Panel*>()) {
        if (isNarrow && panel != recipe)
            tabifyDockWidget(recipe, panel);
        panel->updateVisibility();
    }
    recipe->raise();
}

// A field passes Enter on once it has taken its value.
void MainWindow::keyPressEvent(QKeyEvent* event)
{
    ImageView* picture = m_views->currentPage().mainPicture();
    if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && picture)
        picture->setFocus();
    else
        QMainWindow::keyPressEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_mayQuit && askBeforeQuitting(this, m_model, m_views->currentView(), [this] {
            m_mayQuit = true;
            close();
        }))
        event->ignore();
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
    m_model.workspace().openChosen(input);
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace slicewise
