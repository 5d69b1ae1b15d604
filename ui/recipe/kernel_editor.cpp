#include "ui/recipe/kernel_editor.h"

#include "app/report/qt_text.h"
#include "ui/recipe/parameter_slider.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/eliding_button.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

namespace slicewise {

KernelEditor::KernelEditor(Step step) : m_step(std::move(step))
{
    const KernelFile& kernel = *m_step.kernel();
    const QString path = qt(kernel.path);
    auto* buttons = new QHBoxLayout;
    const auto addButton = [&](const char* name, const QString& title, const QString& help,
                               auto act) {
        auto* button = new ElidingButton(title);
        nameControl(button, name, title, plainToolTip(help));
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QPushButton::clicked, this, std::move(act));
        buttons->addWidget(button, buttons->isEmpty() ? 2 : 1);
    };
    addButton("kernelFile", QFileInfo(path).fileName(),
              tr("%1. Click to choose another file.").arg(path), &KernelEditor::otherFileWanted);
    // The desktop would open a file of any other kind with whatever program is set for it.
    if (kernel.source && QFileInfo(path).suffix() == "cu") {
        addButton("editKernel", tr("Edit"),
                  tr("Open the file in your editor. Saving it compiles it again."),
                  [path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); });
    } else if (!kernel.source) {
        addButton("allowKernel", tr("Allow"),
                  tr("Compile and run it, now and whenever its file is saved"),
                  [this] { emit allowed(m_step.kernel()->path); });
    }

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(buttons);
    for (const Stencil::Parameter& parameter : m_step.parameters()) {
        auto* slider =
            new ParameterSlider(parameter, parameter.isWhole ? 1e9 : ParameterSlider::anyValue);
        layout->addWidget(slider);
        connect(slider, &ParameterSlider::moved, this, [this, parameter](double value) {
            m_step.setParameter(parameter.name, parameter.isWhole ? std::round(value) : value);
            emit changed(*m_step.kernel());
        });
    }
}

} // namespace slicewise
