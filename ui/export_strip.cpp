#include "ui/export_strip.h"

#include "app/workspace/qt_text.h"
#include "ui/controls.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace slicewise {

ExportStrip::ExportStrip(Exporter& exporter)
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

    auto* layout = new QGridLayout(this);
    layout->addWidget(title, 0, 0, 1, 2);
    layout->addWidget(bar, 1, 0);
    layout->addWidget(status, 1, 1);
    layout->addWidget(cancel, 0, 2, 2, 1);
    layout->setColumnStretch(0, 1);
    layout->setColumnStretch(1, 1);
    setObjectName("exportStrip");
    setProperty("role", "card");
    hide();

    connect(cancel, &QToolButton::clicked, &exporter, &Exporter::cancel);
    connect(&exporter, &Exporter::busyChanged, this,
            [&] { setVisible(isVisible() && exporter.isBusy()); });
    connect(&exporter, &Exporter::started, this,
            [=, this](const QString& path, const QString& size) {
                title->setText(tr("Writing %1: %2").arg(shortNameOf(path.toStdString()), size));
                status->clear();
                bar->reset();
                show();
            });
    connect(&exporter, &Exporter::progressed, this, [=, &exporter](const ExportProgress& progress) {
        bar->setRange(0, progress.planes);
        bar->setValue(progress.done);
        status->setText(
            qt(progress.text())
            + (exporter.waiting() > 0 ? tr(", then %1 more").arg(exporter.waiting()) : ""));
    });
}

} // namespace slicewise
