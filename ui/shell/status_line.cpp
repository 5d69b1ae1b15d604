#include "ui/shell/status_line.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"

namespace slicewise {

StatusLine::StatusLine(Workspace& workspace)
    : m_workspace(workspace),
      m_device(makeLabel("device")),
      m_display(makeSteadyLabel("display")),
      m_pace(makeLabel("pace")),
      m_frameRate(makeLabel("frameRate"))
{
    setSizeGripEnabled(false);
    m_device->setMinimumWidth(1);
    m_device->setText(tr("Starting the device..."));
    m_pace->setToolTip(
        plainToolTip(tr("The lanes are measured at full speed. Each picture moves at "
                        "its lane's measured rate, divided by this factor.")));
    m_frameRate->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_frameRate->setMinimumWidth(fontMetrics().horizontalAdvance("000 fps") + 20);
    m_frameRate->setToolTip(tr("Frames a second that brought a new picture"));
    addWidget(m_device);
    addWidget(m_display, 1);
    addPermanentWidget(m_pace);
    addPermanentWidget(m_frameRate);

    connect(&workspace, &Workspace::started, this, &StatusLine::showMachine);
    connect(&workspace, &Workspace::raceReported, this, &StatusLine::showPace);
    connect(&workspace, &Workspace::pausedChanged, this, &StatusLine::showPace);
    connect(&workspace, &Workspace::opening, this,
            [this](const QString& input) { showMessage(tr("Opening %1...").arg(input)); });
    connect(&workspace, &Workspace::strategiesChanged, this, &StatusLine::showMachine);
    connect(&workspace, &Workspace::saved, this,
            [this](const QString& path) { showMessage(tr("Saved %1").arg(path), 4000); });
    connect(&workspace, &Workspace::opened, this, &QStatusBar::clearMessage);
    connect(&workspace, &Workspace::openFailed, this, &QStatusBar::clearMessage);
    m_counting.start();
    startTimer(1000);
}

void StatusLine::countFramesOf(ImageView* picture)
{
    connect(picture, &ImageView::newFrameDrawn, this, [this] { m_hasNewPicture = true; });
    connect(picture, &ImageView::frameSwapped, this,
            [this] { m_frames += std::exchange(m_hasNewPicture, false) ? 1 : 0; });
}

void StatusLine::setView(View view)
{
    m_view = view;
    showPace();
}

void StatusLine::timerEvent(QTimerEvent* /*event*/)
{
    const double seconds = static_cast<double>(std::max<qint64>(m_counting.restart(), 1)) / 1000;
    const int frames = std::exchange(m_frames, 0);
    m_frameRate->setText(frames > 0 ? tr("%1 fps").arg(qRound(frames / seconds)) : QString());
}

void StatusLine::showMachine()
{
    if (!m_workspace.machine())
        return;
    const MachineStatus& machine = *m_workspace.machine();
    const bool fellBack = !machine.fallbackReason.empty();
    // The first sentence gives the cause, and the tooltip what to do about it.
    const QString cause = qt(machine.fallbackReason).section(". ", 0, 0);
    m_device->setText(tr("%1  |  %2 back end%3")
                          .arg(qt(machine.device.name), qt(backendText(machine.device.backend)),
                               fellBack ? " (" + cause + ")" : ""));
    m_device->setToolTip(fellBack ? plainToolTip(qt(machine.fallbackReason)) : QString());
    m_display->setText(machine.isDisplayShared
                           ? tr("Display: shared with OpenGL, no pixels copied")
                           : tr("Display: host copy, as %1").arg(qt(machine.displayReason)));
    if (machine.isDisplayShared && !m_workspace.recording()
        && std::ranges::any_of(m_workspace.strategies(), &Strategy::readsBack))
        m_display->setText(tr("Display: shared with OpenGL, except in lanes that read back"));
    m_display->setToolTip(plainToolTip(qt(machine.displayDetail)));
}

void StatusLine::showPace()
{
    const double slowdown = m_workspace.raceReport().slowdown;
    if (m_view == View::Compare && m_workspace.isPaused())
        m_pace->setText(tr("Paused"));
    else if (m_view == View::Compare && slowdown == 1)
        m_pace->setText(tr("Shown in real time"));
    else if (m_view == View::Compare && slowdown > 0)
        m_pace->setText(tr("Shown %1x slower").arg(qt(countText(std::llround(slowdown)))));
    else
        m_pace->clear();
}

} // namespace slicewise
