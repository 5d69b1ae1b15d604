#include "ui/compare/recording_strip.h"

#include "app/report/figures.h"
#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace slicewise {

RecordingStrip::RecordingStrip(Racer& racer)
    : m_racer(racer), m_text(makeSteadyLabel("recordingText")), m_button(new QToolButton)
{
    setObjectName("recordingStrip");
    m_button->setObjectName("recordingButton");
    m_text->setWordWrap(true);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 3, 4, 3);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_button);
    hide();

    connect(m_button, &QToolButton::clicked, this, [this] {
        if (m_racer.recording())
            m_racer.restartRace();
        else if (m_racer.hasLeftRecording())
            m_racer.returnToRecording();
        else
            m_racer.openRecordedPair();
    });
    connect(&racer.worker(), &Worker::started, this, &RecordingStrip::refresh);
    connect(&racer, &Racer::strategiesChanged, this, &RecordingStrip::refresh);
}

void RecordingStrip::refresh()
{
    const auto& machine = m_racer.worker().machine();
    const Recording* recording = m_racer.recording();
    const bool isCpu = machine && machine->device.place == Place::Host;
    const bool hasLeft = m_racer.hasLeftRecording();
    setVisible(recording || hasLeft || isCpu);
    m_button->setText(recording ? (isCpu ? tr("Race on This CPU") : tr("Measure Here"))
                      : hasLeft ? tr("Back to the Recording")
                                : tr("See a Recording from a GPU"));
    m_button->setToolTip(recording ? tr("Leave the recording, and race on this machine")
                                   : tr("Show figures that were measured earlier"));
    if (!recording) {
        m_text->setText(
            isCpu ? tr(
                "These are the figures of this machine's CPU. Most strategies need a CUDA device.")
                  : tr("These are this machine's figures, and no longer the recording's."));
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
