#include "ui/recipe/array_buttons.h"

#include "app/report/qt_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/eliding_button.h"

#include <QFileInfo>
#include <QFormLayout>
#include <QLabel>

namespace slicewise {

ArrayButtons::ArrayButtons()
{
    auto* form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setVerticalSpacing(4);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    hide();
}

void ArrayButtons::showArrays(const std::vector<std::string>& names, const Recipe& recipe)
{
    decltype(m_shown) wanted;
    for (const std::string& name : names) {
        if (std::ranges::count(wanted, name, &decltype(wanted)::value_type::first) == 0)
            wanted.emplace_back(name,
                                recipe.arrays.contains(name) ? recipe.arrays.at(name).file : "");
    }
    setVisible(!wanted.empty());
    if (std::exchange(m_shown, wanted) == wanted)
        return;

    auto* form = static_cast<QFormLayout*>(layout());
    while (form->rowCount() > 0)
        form->removeRow(0);
    for (const auto& [name, file] : wanted) {
        QLabel* label = makeLabel("", "quiet");
        label->setText(qt(name));
        label->setMinimumWidth(fontMetrics().horizontalAdvance("threshold"));
        auto* button = new ElidingButton(file.empty() ? tr("Choose a File...")
                                                      : QFileInfo(qt(file)).fileName());
        nameControl(button, "arrayFile", tr("The file of %1").arg(qt(name)),
                    plainToolTip((file.empty() ? "" : qt(file) + ". ")
                                 + tr("One plane, or a stack with one for each slice")));
        button->setFocusPolicy(Qt::TabFocus);
        connect(button, &QPushButton::clicked, this,
                [this, array = name] { emit fileWanted(array); });
        form->addRow(label, button);
    }
}

} // namespace slicewise
