#include "ui/compare/sizes_dialog.h"

#include "app/report/qt_text.h"
#include "gpu/recipe/short_form.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace slicewise {
namespace {

QSpinBox* makeBox(const char* name, const QString& title, int value)
{
    auto* box = new WholeNumberBox(1, maxSide, value);
    box->setObjectName(name);
    box->setAccessibleName(title);
    box->setToolTip(title);
    return box;
}

QLayout* makePair(QWidget* first, QWidget* second)
{
    auto* pair = new QHBoxLayout;
    pair->addWidget(first, 1);
    pair->addWidget(new QLabel("x"));
    pair->addWidget(second, 1);
    return pair;
}

} // namespace

void askForSizes(QWidget* parent, Racer& racer)
{
    const StackInfo info = racer.workspace().stack()
                               ? racer.workspace().stack()->source->info()
                               : StackInfo{"", {100, 100, 1, PixelType::Float32}, 1000};
    const Value resize = resizeOf(racer.workspace().recipe());
    const auto* size = std::get_if<Size>(&resize);
    QSpinBox* inWidth = makeBox("inWidth", tr("Input width"), info.shape.width);
    QSpinBox* inHeight = makeBox("inHeight", tr("Input height"), info.shape.height);
    QSpinBox* outWidth =
        makeBox("outWidth", tr("Output width"), size ? size->width : 2 * info.shape.width);
    QSpinBox* outHeight =
        makeBox("outHeight", tr("Output height"), size ? size->height : 2 * info.shape.height);
    QSpinBox* count = makeBox("count", tr("Number of slices"), info.planes);
    auto* type = new QComboBox;
    type->setObjectName("type");
    for (const auto& entry : pixelTypeNames.entries)
        type->addItem(qt(std::string(entry.name)));
    type->setCurrentText(qt(pixelTypeNames.nameOf(info.shape.type)));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("Race"));

    auto* dialog = new QDialog(parent);
    dialog->setObjectName("sizesDialog");
    dialog->setWindowTitle(tr("Your Sizes"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    form->addRow(new QLabel(tr("The lanes race on noise, with the rest of the recipe as it is.")));
    form->addRow(tr("Input size"), makePair(inWidth, inHeight));
    form->addRow(tr("Output size"), makePair(outWidth, outHeight));
    form->addRow(tr("Type"), type);
    form->addRow(tr("Slices"), count);
    form->addRow(buttons);

    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &racer, [=, &racer] {
        const Size out{outWidth->value(), outHeight->value()};
        const Recipe recipe =
            withResize(racer.workspace().recipe(),
                       out == Size{inWidth->value(), inHeight->value()} ? Value() : out);
        const QString input = QString("sample:noise:%1x%2x%3:%4")
                                  .arg(inWidth->value())
                                  .arg(inHeight->value())
                                  .arg(count->value())
                                  .arg(type->currentText());
        racer.open(input.toStdString(), recipe, racer.strategies());
    });
    dialog->open();
}

} // namespace slicewise
