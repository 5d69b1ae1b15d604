#include "ui/volume/volume_view.h"

#include "app/report/qt_text.h"
#include "ui/plots/timing_strip.h"
#include "ui/shell/panel.h"
#include "ui/volume/look_panel.h"
#include "ui/volume/turning_movie.h"
#include "ui/volume/volume_sliders.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"

#include <QAction>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QToolButton>

namespace slicewise {

std::unique_ptr<ViewPage> makeVolumePage(const ViewHost& host)
{
    return std::make_unique<VolumeView>(host);
}

VolumeView::VolumeView(const ViewHost& host)
    : m_controller(host.model.controller<VolumeController>()),
      m_actions(addVolumeItems(host.addMenu(tr("V&olume")), m_controller, host.showView)),
      m_pane(new VolumePane(m_controller, host.viewport)),
      m_title(makeLabel("volumeTitle", "title")),
      m_caption(makeSteadyLabel("volumeCaption", "quiet"))
{
    addItem(host.exportMenu, tr("Movie of the T&urning Volume..."), {},
            [this, show = host.showView] {
                show();
                if (m_controller.workspace().stack())
                    askForTurningMovie(*m_pane, m_controller);
            });
    auto* timing = new TimingStrip("volumeTimingStrip");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addLayout(makeTools(host.pictureActions));
    layout->addWidget(makeCard(), 1);
    layout->addWidget(makeTimeSlider(m_controller, m_actions.play));
    layout->addWidget(timing);
    m_look = host.addPanel("lookDock", tr("Look"), makeLookControls());

    connect(&m_controller, &VolumeController::reported, timing,
            [this, timing] { timing->showCost(m_controller.report().cost); });
    connect(&m_controller, &VolumeController::figuresChanged, this, &VolumeView::showCaption);
    showCaption();
}

// The timing strip needs this long to have brought its text up to date.
std::chrono::milliseconds VolumeView::settlingTime() const
{
    return std::chrono::milliseconds(270);
}

void VolumeView::setCurrent(bool isCurrent)
{
    m_isCurrent = isCurrent;
    m_look->setApplies(isCurrent);
    window()->installEventFilter(this);
}

// Keys reach the window only if the control that has the focus leaves them alone.
bool VolumeView::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (!m_isCurrent
        || (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress))
        return false;
    const auto& key = *static_cast<QKeyEvent*>(event);
    const QKeySequence pressed(
        QKeyCombination(key.modifiers() & ~Qt::KeypadModifier, Qt::Key(key.key())));
    const auto found = std::ranges::find(m_actions.all, pressed, &QAction::shortcut);
    if (found == m_actions.all.end())
        return false;
    if (event->type() == QEvent::KeyPress)
        (*found)->trigger();
    event->accept();
    return true;
}

QLayout* VolumeView::makeTools(const QList<QAction*>& otherActions) const
{
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (const QList<QAction*>& group :
         {m_actions.modes, m_actions.directions, m_actions.switches}) {
        for (QAction* action : group) {
            QToolButton* button = makeToolButton(action);
            button->setToolButtonStyle(Qt::ToolButtonTextOnly);
            button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
            row->addWidget(button);
        }
        row->addSpacing(6);
    }
    row->addStretch();
    for (QAction* action : otherActions)
        row->addWidget(makeToolButton(action));
    return row;
}

QWidget* VolumeView::makeCard()
{
    m_caption->setIndent(4);
    auto* header = new QHBoxLayout;
    header->addWidget(m_title);
    header->addWidget(m_caption, 1);

    auto* card = new QFrame;
    card->setProperty("role", "card");
    auto* column = new QVBoxLayout(card);
    column->setContentsMargins(10, 8, 10, 10);
    column->addLayout(header);
    column->addWidget(m_pane, 1);
    return card;
}

QWidget* VolumeView::makeLookControls()
{
    auto* controls = new QWidget;
    controls->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 30);
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(10, 4, 10, 8);
    column->setSpacing(14);
    column->addWidget(new LookPanel(m_controller));
    column->addWidget(makeClipSliders(m_controller));
    column->addStretch();
    return controls;
}

void VolumeView::showCaption()
{
    const VolumeReport& report = m_controller.report();
    const Workspace& workspace = m_controller.workspace();
    const bool showsSource = m_controller.state().showsSource;
    m_title->setText(showsSource ? tr("Source") : tr("Result"));
    QStringList parts;
    if (const int level = m_controller.storedLevel(); level > 0) {
        parts << (showsSource ? tr("stored level %1") : tr("preview on stored level %1"))
                     .arg(workspace.stack()->input.options.level + level);
    }
    if (const auto& layout = report.layout) {
        parts << tr("%1 x %2 x %3 %4")
                     .arg(layout->shape.width)
                     .arg(layout->shape.height)
                     .arg(layout->axes.z)
                     .arg(qt(pixelTypeNames.nameOf(layout->shape.type)));
        const Vector3d extent = layout->extent();
        QStringList sides{lengthText(extent.x, ""), lengthText(extent.y, "")};
        if (layout->axes.z > 1) // A projection has no depth.
            sides << lengthText(extent.z, "");
        if (layout->unit != "px")
            parts << sides.join(" x ") + " " + QString::fromStdString(layout->unit);
    }
    const std::vector<Step>& steps = workspace.recipe().steps;
    if (const auto step = workspace.selectedStep();
        !showsSource && step && *step + 1 < std::ssize(steps))
        parts << tr("up to step %1, %2").arg(*step + 1).arg(steps[*step].kind().name);
    if (report.reading)
        parts << tr("reading the stack: %1%").arg(static_cast<int>(100 * *report.reading));
    m_caption->setText(parts.join(", "));
}

} // namespace slicewise
