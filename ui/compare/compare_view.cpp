#include "ui/compare/compare_view.h"

#include "app/compare/compare_format.h"
#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "gpu/lab/verdict.h"
#include "ui/compare/compare_menus.h"
#include "ui/compare/lane_panel.h"
#include "ui/compare/plot_tabs.h"
#include "ui/compare/recording_strip.h"
#include "ui/compare/standings.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"

#include <QBoxLayout>
#include <QResizeEvent>
#include <QSplitter>
#include <QToolButton>

namespace slicewise {

std::unique_ptr<ViewPage> makeComparePage(const ViewHost& host)
{
    return std::make_unique<CompareView>(host);
}

CompareView::CompareView(const ViewHost& host)
    : m_racer(host.model.controller<Racer>()),
      m_headline(makeSteadyLabel("headline", "headline")),
      m_beside(makeSteadyLabel("beside", "quiet")),
      m_advice(makeSteadyLabel("advice", "advice")),
      m_caveats(makeSteadyLabel("caveats", "quiet")),
      m_plots(new PlotTabs(m_racer)),
      m_splitter(new QSplitter(Qt::Vertical))
{
    const RunActions actions = addRunItems(host.addMenu(tr("&Run")), m_racer);
    m_onlyInCompare = actions.onlyInCompare;
    addExperimentItems(host.addMenu(tr("&Experiments")), m_racer);
    addExportItems(host.exportMenu, m_racer, m_plots);
    addPlotItems(host);

    auto* lanes = new QWidget;
    auto* row = new QHBoxLayout(lanes);
    row->setContentsMargins({});
    for (int lane = 0; lane < mostLanes; ++lane)
        row->addWidget(m_lanes.emplace_back(new LanePanel(m_racer, lane, host.viewport)), 1);

    m_splitter->setChildrenCollapsible(false);
    m_splitter->setHandleWidth(8);
    m_splitter->addWidget(lanes);
    m_splitter->addWidget(m_plots);
    m_splitter->setSizes({6900, 3100}); // Only the ratio counts.

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(6);
    layout->addWidget(new RecordingStrip(m_racer));
    layout->addLayout(makeHeader(actions.buttons));
    layout->addWidget(m_splitter, 1);

    connect(&m_racer, &Racer::strategiesChanged, this, &CompareView::showLanes);
    connect(&m_racer, &Racer::reported, this, &CompareView::showVerdict);
    connect(&m_racer, &Racer::pausedChanged, this, &CompareView::showVerdict);
    connect(&m_racer, &Racer::strategiesChanged, this, &ViewPage::captionsChanged);
    connect(&m_racer, &Racer::reported, this, &ViewPage::paceChanged);
    connect(&m_racer, &Racer::pausedChanged, this, &ViewPage::paceChanged);
    showLanes();
    showVerdict();
}

ImageView* CompareView::mainPicture() const
{
    return m_lanes.front()->picture();
}

// The status line needs this long to have counted a whole second of frames.
std::chrono::milliseconds CompareView::settlingTime() const
{
    return std::chrono::milliseconds(2100);
}

void CompareView::setCurrent(bool isCurrent)
{
    for (QAction* action : m_onlyInCompare)
        action->setEnabled(isCurrent);
}

void CompareView::restoreSettings(const QVariantMap& settings)
{
    m_splitter->restoreState(settings[laneSplitKey].toByteArray());
}

void CompareView::rememberSettings(QVariantMap& settings) const
{
    settings[laneSplitKey] = m_splitter->saveState();
}

std::string CompareView::nameInTitle() const
{
    return m_racer.recording() ? m_racer.recording()->comparison.input : "";
}

QString CompareView::sharedDisplayText() const
{
    if (m_racer.recording() || std::ranges::none_of(m_racer.strategies(), &Strategy::readsBack))
        return {};
    return tr("Display: shared with OpenGL, except in lanes that read back");
}

// Beside a recording whose input is absent, the open stack belongs only to the other views.
std::optional<StackSummary> CompareView::stackSummary() const
{
    const Recording* recording = m_racer.recording();
    if (!recording || recording->stack)
        return std::nullopt;
    const Comparison& saved = recording->comparison;
    return StackSummary{
        saved.input,
        (saved.stack ? qt(describe(saved.stack->shape)) + '\n' : "")
            + qt(countText(saved.stack ? saved.stack->planes : saved.slicesInStack, "slice"))
            + tr(", not on this machine")};
}

QString CompareView::paceText() const
{
    const double slowdown = m_racer.report().slowdown;
    if (m_racer.isPaused())
        return tr("Paused");
    if (slowdown == 1)
        return tr("Shown in real time");
    if (slowdown > 0)
        return tr("Shown %1x slower").arg(qt(countText(std::llround(slowdown))));
    return {};
}

void CompareView::addPlotItems(const ViewHost& host)
{
    QMenu* menu = host.addViewSubmenu(tr("Pl&ot"));
    for (int tab = 0; tab < m_plots->titles().size(); ++tab) {
        addItem(menu, m_plots->titles()[tab], {Qt::ALT | Qt::Key(Qt::Key_1 + tab)},
                [this, showView = host.showView, tab] {
                    showView();
                    mainPicture()->setFocus();
                    m_plots->showTab(tab);
                });
    }
}

QLayout* CompareView::makeHeader(const QList<QAction*>& actions)
{
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(4);
    buttons->setAlignment(Qt::AlignLeft);
    for (QAction* action : actions) {
        QToolButton* button = makeToolButton(action);
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        buttons->addWidget(button);
    }
    m_standingsAndButtons = new QVBoxLayout;
    m_standingsAndButtons->addWidget(new Standings(m_racer), 1);
    m_standingsAndButtons->addLayout(buttons);
    auto* header = new QVBoxLayout;
    header->setSpacing(4);
    for (QLabel* label : {m_headline, m_beside, m_advice, m_caveats}) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignTop);
        header->addWidget(label);
    }
    header->insertLayout(1, m_standingsAndButtons);
    return header;
}

void CompareView::showLanes()
{
    for (std::size_t lane = 0; lane < m_lanes.size(); ++lane)
        m_lanes[lane]->setVisible(lane < m_racer.strategies().size());
}

void CompareView::showVerdict()
{
    const Comparison& comparison = m_racer.report().comparison;
    const Verdict verdict = judge(comparison);
    if (m_racer.report().hasFailed)
        m_headline->setText(tr("The race has stopped."));
    else if (m_racer.isPaused() && !comparison.isComplete())
        m_headline->setText(tr("Paused before there was a result."));
    else
        m_headline->setText(qt(verdict.headline));
    m_beside->setText(qt(verdict.beside));
    m_advice->setText(qt(verdict.advice));
    m_caveats->setText(qt(verdict.caveats));
    // A label keeps the most lines that it has needed, so that the pictures do not jump.
    for (QLabel* label : {m_headline, m_beside, m_advice, m_caveats}) {
        const int needed =
            std::max(label->heightForWidth(width()), label->fontMetrics().lineSpacing());
        label->setFixedHeight(std::max(needed, label->minimumHeight()));
    }
}

void CompareView::resizeEvent(QResizeEvent* event)
{
    if (event->size().width() == event->oldSize().width())
        return;
    const bool isWide = width() > fontMetrics().horizontalAdvance('0') * 128;
    m_standingsAndButtons->setDirection(isWide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    for (QLabel* label : {m_headline, m_beside, m_advice, m_caveats})
        label->setMinimumHeight(0);
    showVerdict();
}

} // namespace slicewise
