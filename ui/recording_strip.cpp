#include "ui/recording_strip.h"

#include "app/report/figures.h"
#include "app/workspace/qt_text.h"
#include "ui/controls.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace slicewise {

RecordingStrip::RecordingStrip(Workspace& workspace)
    : m_workspace(workspace), m_text(makeSteadyLabel("recordingText")), m_button(new QToolButton)
{
    setObjectName("recordingStrip");
    m_button->setObjectName("recordingButton");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 3, 4, 3);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_button);
    hide();

    connect(m_button, &QToolButton::clicked, this, [this] {
        if (m_workspace.recording())
            m_workspace.restartRace();
        else
            m_workspace.open(builtInRecording);
    });
    connect(&workspace, &Workspace::started, this, &RecordingStrip::refresh);
    connect(&workspace, &Workspace::strategiesChanged, this, &RecordingStrip::refresh);
}

void RecordingStrip::refresh()
{
    const auto& machine = m_workspace.machine();
    const Recording* recording = m_workspace.recording();
    setVisible(recording || (machine && machine->device.place == Place::Host));
    m_button->setText(recording ? tr("Measure Here") : tr("See a Recording from a GPU"));
    m_button->setToolTip(recording ? tr("Leave the recording, and race on this machine")
                                   : tr("All eight strategies, as they were measured on a GPU"));
    if (!recording) {
        m_text->setText(
            tr("These are the figures of this machine's CPU. Most strategies need a CUDA device."));
        return;
    }
    const Comparison& comparison = recording->comparison;
    m_text->setText(
        tr("Recording: measured on %1 (%2) on %3.%4")
            .arg(qt(comparison.device), qt(backendText(comparison.backend)),
                 qt(comparison.date).left(10),
                 recording->stack ? tr(" Only the pictures are computed here.") : QString()));
}

} // namespace slicewise
