#include "ui/shell/export_strip.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/menu_items.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace slicewise {
namespace {

// What there is to know about finished exports. It stays until it is dismissed, since nobody may be
// watching.
class ExportNotes : public QWidget {
public:
    QToolButton* const dismiss = new QToolButton;

    ExportNotes()
    {
        m_text->setWordWrap(true);
        m_text->setMinimumWidth(1);
        dismiss->setObjectName("dismissNotes");
        dismiss->setText(ExportStrip::tr("Dismiss"));
        dismiss->setToolTip(ExportStrip::tr("Hide this message"));
        auto* layout = new QHBoxLayout(this);
        layout->addWidget(m_text, 1);
        layout->addWidget(dismiss);
        hide();
        connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    }

    void add(const QString& line)
    {
        m_text->setText(isHidden() ? line : m_text->text() + '\n' + line);
        show();
    }

private:
    QLabel* m_text = makeLabel("exportNotes");
};

} // namespace

ExportStrip::ExportStrip(ExportQueue& exporter)
{
    QLabel* title = makeSteadyLabel("exportTitle");
    QLabel* status = makeSteadyLabel("exportStatus", "quiet");
    auto* bar = new QProgressBar;
    bar->setAccessibleName(tr("Progress of the export"));
    bar->setTextVisible(false);
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancelExport");
    cancel->setText(tr("Cancel"));
    cancel->setToolTip(tr("Stop this export, and leave no file"));

    auto* running = new QWidget;
    auto* grid = new QGridLayout(running);
    grid->addWidget(title, 0, 0, 1, 2);
    grid->addWidget(bar, 1, 0);
    grid->addWidget(status, 1, 1);
    grid->addWidget(cancel, 0, 2, 2, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    auto* notes = new ExportNotes;
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(running);
    layout->addWidget(notes);
    setObjectName("exportStrip");
    setProperty("role", "card");
    running->hide();
    hide();

    const auto showWhatIsLeft = [=, this] {
        setVisible(!running->isHidden() || !notes->isHidden());
    };
    connect(cancel, &QToolButton::clicked, &exporter, [this, &exporter] {
        exporter.cancel();
        sayInStatusBar(this, tr("The export was cancelled"));
    });
    connect(&exporter, &ExportQueue::busyChanged, this, [=, &exporter] {
        running->setVisible(!running->isHidden() && exporter.isBusy());
        showWhatIsLeft();
    });
    connect(&exporter, &ExportQueue::noted, this,
            [=, this](const QString& path, const QString& sentence) {
                notes->add(shortNameOf(path.toStdString()) + ": " + sentence);
                show();
            });
    connect(notes->dismiss, &QToolButton::clicked, this, showWhatIsLeft);
    connect(&exporter, &ExportQueue::started, this,
            [=, this](const QString& path, const QString& size) {
                title->setText(tr("Writing %1: %2").arg(shortNameOf(path.toStdString()), size));
                status->clear();
                bar->reset();
                running->show();
                show();
            });
    connect(&exporter, &ExportQueue::batchProgressed, this, [=](const BatchProgress& progress) {
        bar->setRange(0, progress.files);
        bar->setValue(progress.done());
        status->setText(qt(progress.text()));
    });
    connect(&exporter, &ExportQueue::progressed, this,
            [=, &exporter](const ExportProgress& progress) {
                bar->setRange(0, progress.planes);
                bar->setValue(progress.done);
                status->setText(
                    qt(progress.text())
                    + (exporter.waiting() > 0 ? tr(", then %1 more").arg(exporter.waiting()) : ""));
            });
}

} // namespace slicewise
