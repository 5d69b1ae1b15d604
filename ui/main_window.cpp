#include "ui/main_window.h"

#include "ui/banner.h"
#include "ui/code_dialog.h"
#include "ui/compare_view.h"
#include "ui/explore_view.h"
#include "ui/export_strip.h"
#include "ui/file_dialogs.h"
#include "ui/lab_menus.h"
#include "ui/plot_tabs.h"
#include "ui/read_dialog.h"
#include "ui/sidebar.h"
#include "ui/status_line.h"
#include "ui/theme.h"

#include <QAbstractButton>
#include <QActionGroup>
#include <QApplication>
#include <QBoxLayout>
#include <QDropEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QStackedWidget>

namespace slicewise {
namespace {

template <class Handler>
QAction* addItem(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, Handler handler)
{
    QAction* action = menu->addAction(text);
    action->setShortcuts(keys);
    if (!keys.isEmpty())
        action->setToolTip(action->toolTip() + " (" + keys.first().toString() + ")");
    QObject::connect(action, &QAction::triggered, menu, handler);
    return action;
}

std::vector<std::string> droppedFiles(const QDropEvent& event)
{
    std::vector<std::string> paths;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (url.isLocalFile())
            paths.push_back(url.toLocalFile().toStdString());
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Workspace& workspace, View view) : m_workspace(workspace), m_view(view)
{
    addFileMenu();
    addViewMenu();
    addRunMenu();
    addExperimentItems(menuBar()->addMenu(tr("&Experiments")), workspace);
    addHelpMenu();
    layOut();
    addPlotItems();
    showView(view);
    setAcceptDrops(true);
    resize(QSize(1360, 920).boundedTo(screen()->availableSize()));

    connect(&workspace, &Workspace::opened, this, [this] {
        setWindowTitle(shortNameOf(m_workspace.stack()->input.name()) + " - slicewise");
        m_viewport.fit();
    });
    // Until there is a stack, the failure will come again beside the sample.
    connect(&workspace, &Workspace::openFailed, this, [this](const Failure& failure) {
        StackInfo stack;
        stack.choices = failure.choices;
        if (!stack.choices.empty() && m_workspace.stack())
            askHowToRead(this, m_workspace, failure.input, stack);
    });
    connect(&workspace, &Workspace::recipeReplaced, this, [this] {
        showView(View::Compare);
        m_workspace.setPaused(false);
    });
}

MainWindow::~MainWindow()
{
    delete centralWidget(); // Its pictures use the viewport, which would otherwise go first.
}

void MainWindow::addFileMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    addItem(menu, tr("&Open..."), {Qt::CTRL | Qt::Key_O},
            [this] { askForFiles(this, m_workspace); });
    addItem(menu, tr("Open &Folder..."), {Qt::CTRL | Qt::SHIFT | Qt::Key_O},
            [this] { askForFolder(this, m_workspace); });
    addItem(menu, tr("Open Ra&w..."), {}, [this] { askForRawFile(this, m_workspace); });
    QMenu* samples = menu->addMenu(tr("Open &Sample"));
    addItem(samples, tr("&Phantom"), {}, [this] { m_workspace.open("sample:phantom"); });
    addItem(samples, tr("&Noise"), {}, [this] { m_workspace.open("sample:noise"); });
    QAction* readAs = addItem(menu, tr("Read &As..."), {}, [this] {
        askHowToRead(this, m_workspace, m_workspace.stack()->input,
                     m_workspace.stack()->source->info());
    });
    m_exportMenu = menu->addMenu(tr("&Export"));
    QAction* result = addItem(m_exportMenu, tr("&Result as a Stack..."), {Qt::CTRL | Qt::Key_E},
                              [this] { askWhereToExport(this, m_workspace); });
    m_exportMenu->addSeparator();
    readAs->setEnabled(false);
    result->setEnabled(false);
    connect(&m_workspace, &Workspace::opened, this, [=, this] {
        const StackInfo& info = m_workspace.stack()->source->info();
        readAs->setEnabled(info.array || info.choices.size() > 1 || info.isJoined
                           || info.format == "raw");
        result->setEnabled(true);
    });
    menu->addSeparator();
    addItem(menu, tr("&Quit"), {Qt::CTRL | Qt::Key_Q}, [this] { close(); });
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
    constexpr double zoomStep = 1.5;
    addItem(menu, tr("Zoom &In"), {Qt::Key_Plus, Qt::Key_Equal},
            [this] { mainPicture()->zoomBy(zoomStep); });
    addItem(menu, tr("Zoom &Out"), {Qt::Key_Minus},
            [this] { mainPicture()->zoomBy(1 / zoomStep); });
    addItem(menu, tr("&Fit"), {Qt::Key_F}, [this] { m_viewport.fit(); });
    addItem(menu, tr("&Actual Size"), {Qt::CTRL | Qt::Key_0},
            [this] { mainPicture()->showActualSize(); });

    menu->addSeparator();
    const auto stepBy = [this](int step) {
        return [this, step] { m_workspace.setSlice(m_workspace.slice() + step); };
    };
    m_sliceActions = {
        addItem(menu, tr("&Next Slice"), {Qt::Key_Right, Qt::Key_Period}, stepBy(1)),
        addItem(menu, tr("&Previous Slice"), {Qt::Key_Left, Qt::Key_Comma}, stepBy(-1)),
        addItem(menu, tr("Fi&rst Slice"), {Qt::Key_Home}, [this] { m_workspace.setSlice(0); }),
        addItem(menu, tr("&Last Slice"), {Qt::Key_End},
                [this] { m_workspace.setSlice(std::numeric_limits<int>::max()); }),
    };
}

void MainWindow::addRunMenu()
{
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    QAction* pause = addItem(menu, tr("&Pause"), {Qt::Key_Space},
                             [this] { m_workspace.setPaused(!m_workspace.isPaused()); });
    connect(&m_workspace, &Workspace::pausedChanged, pause, [this, pause] {
        pause->setText(m_workspace.isPaused() ? tr("Res&ume") : tr("&Pause"));
    });
    QAction* restart = addItem(menu, tr("&Restart"), {Qt::CTRL | Qt::Key_R}, [this] {
        m_workspace.restartRace();
        m_workspace.setPaused(false);
    });
    QAction* realTime =
        addItem(menu, tr("Real &Time"), {}, [this](bool isOn) { m_workspace.setRealTime(isOn); });
    realTime->setCheckable(true);
    menu->addSeparator();
    QAction* addLane =
        addItem(menu, tr("&Add a Lane"), {Qt::CTRL | Qt::Key_L}, [this] { m_workspace.addLane(); });
    connect(&m_workspace, &Workspace::strategiesChanged, addLane,
            [this, addLane] { addLane->setEnabled(m_workspace.strategies().size() < mostLanes); });
    QAction* code = addItem(menu, tr("Show the &Code"), {Qt::CTRL | Qt::Key_K},
                            [this] { showCode(this, m_workspace.strategies()); });
    m_raceActions = {pause, restart};
    m_raceButtons = {code, addLane, pause, restart};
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

void MainWindow::addHelpMenu()
{
    addItem(menuBar()->addMenu(tr("&Help")), tr("&About slicewise"), {}, [this] {
        auto* about = new QMessageBox(
            QMessageBox::NoIcon, tr("About slicewise"),
            tr("slicewise %1\n\nResizes image stacks and finds their edges on the GPU, and races "
               "ways of treating memory.\n\nIf something does not work, run: slicewise doctor")
                .arg(SLICEWISE_VERSION),
            QMessageBox::Close, this);
        about->setAttribute(Qt::WA_DeleteOnClose);
        about->open();
    });
}

void MainWindow::layOut()
{
    m_compare = new CompareView(m_workspace, m_viewport, m_raceButtons);
    m_explore = new ExploreView(m_workspace, m_viewport);
    m_views = new QStackedWidget;
    m_views->addWidget(m_compare);
    m_views->addWidget(m_explore);

    auto* stage = new QVBoxLayout;
    stage->setContentsMargins(12, 10, 12, 10);
    stage->setSpacing(10);
    stage->addWidget(new Banner(m_workspace));
    stage->addWidget(new ExportStrip(m_workspace.exporter()));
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
    m_view = view;
    m_views->setCurrentIndex(static_cast<int>(view));
    m_viewActions[static_cast<int>(view)]->setChecked(true);
    for (QAction* action : m_raceActions)
        action->setEnabled(view == View::Compare);
    for (QAction* action : m_sliceActions)
        action->setEnabled(view == View::Explore);
    m_status->setView(view);
    mainPicture()->setFocus();
    reportVisibility();
}

void MainWindow::reportVisibility()
{
    m_workspace.setVisibleView(m_isOnScreen && !isMinimized() ? std::optional(m_view)
                                                              : std::nullopt);
}

ImageView* MainWindow::mainPicture() const
{
    return m_view == View::Compare ? m_compare->mainPicture() : m_explore->mainPicture();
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
    case QEvent::ShortcutOverride: // Space still presses a button that was reached with Tab.
        if (static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space
            && qobject_cast<QAbstractButton*>(QApplication::focusWidget())) {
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
    if (!m_workspace.exporter().isBusy())
        return;
    event->ignore();
    auto* question = new QMessageBox(QMessageBox::NoIcon, tr("Quit"),
                                     tr("An export is still running. Quitting now leaves no file."),
                                     QMessageBox::Cancel, this);
    connect(
        question->addButton(tr("Quit"), QMessageBox::DestructiveRole), &QAbstractButton::clicked,
        this,
        [this] {
            while (m_workspace.exporter().isBusy())
                m_workspace.exporter().cancel();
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
