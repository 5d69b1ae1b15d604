#include "ui/shell/device_strip.h"

#include "ui/widgets/controls.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace slicewise {

DeviceStrip::DeviceStrip(Worker& worker)
{
    setObjectName("deviceStrip");
    QLabel* text = makeLabel("deviceText");
    text->setWordWrap(true);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* useCpu = new QToolButton;
    useCpu->setText(tr("Use the CPU Back End"));
    nameControl(useCpu, "useCpu", useCpu->text(), tr("Go on with the same stack and recipe"));
    auto* layout = new QHBoxLayout(this);
    layout->addWidget(text, 1);
    layout->addWidget(useCpu);
    hide();

    connect(&worker, &Worker::deviceLost, this, [this, text](const Failure& failure) {
        text->setText(failure.message + tr(" The workspace can still be saved."));
        show();
    });
    connect(useCpu, &QToolButton::clicked, this, [this, &worker] {
        hide();
        worker.switchToCpu();
    });
}

} // namespace slicewise
