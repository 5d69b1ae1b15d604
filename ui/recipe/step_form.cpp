#include "ui/recipe/step_form.h"

#include "app/report/qt_text.h"
#include "ui/recipe/kernel_editor.h"
#include "ui/recipe/stencil_editor.h"
#include "ui/recipe/value_field.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/histogram_slider.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>

namespace slicewise {
namespace {

QStringList wordsIn(const Argument& argument)
{
    QStringList words;
    for (const Word& word : argument.words)
        words << qt(std::string(word.name));
    return words;
}

} // namespace

StepForm::StepForm(Step step) : m_step(std::move(step)), m_form(new QFormLayout(this))
{
    m_form->setContentsMargins({});
    m_form->setVerticalSpacing(4);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    const std::vector<Argument>& arguments = m_step.kind().arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Argument& argument = arguments[i];
        if (i + 1 < arguments.size() && arguments[i + 1].isAlternative)
            addAlternatives(argument, arguments[i + 1]);
        else if (argument.isAlternative
                 || argument.type == ArgumentType::Array) // The card asks for an array's file.
            continue;
        else if (argument.type == ArgumentType::Choice)
            addWords(argument);
        else if (argument.type == ArgumentType::Switch)
            addSwitch(argument);
        else if (argument.type == ArgumentType::Expression)
            addExpression(argument);
        else if (argument.type == ArgumentType::Kernel)
            addKernel(argument);
        else if (argument.words.empty() && (!argument.fallback || *argument.fallback))
            addValue(argument, argument.name);
        else
            addWordsOrValue(argument);
    }
    showRows();
}

void StepForm::addWords(const Argument& argument)
{
    QComboBox* list = addList(argument.name, argument.name, argument, wordsIn(argument));
    m_listUpdates.emplace_back([=, this, &argument] {
        const QSignalBlocker blocker(list);
        list->setCurrentText(qt(valueText(m_step.value(argument.name))));
    });
    connect(list, &QComboBox::currentTextChanged, this,
            [this, &argument](const QString& word) { set(argument, word.toStdString()); });
}

void StepForm::addSwitch(const Argument& argument)
{
    auto* box = new QCheckBox(argument.name);
    nameControl(box, argument.name, argument.name, argument.help);
    box->setChecked(m_step.is(argument.name, "yes"));
    addRow(" ", box, [this, &argument] { return m_step.applies(argument); });
    connect(box, &QCheckBox::toggled, this,
            [this, &argument](bool isOn) { set(argument, isOn ? "yes" : "no"); });
}

void StepForm::addExpression(const Argument& argument)
{
    auto* editor = new StencilEditor(*m_step.find<Stencil>(argument.name));
    m_form->addRow(editor);
    connect(editor, &StencilEditor::changed, this,
            [this, &argument](const Stencil& stencil) { set(argument, stencil); });
    connect(editor, &StencilEditor::codeWanted, this, &StepForm::codeWanted);
}

void StepForm::addKernel(const Argument& argument)
{
    auto* editor = new KernelEditor(m_step);
    m_form->addRow(editor);
    connect(editor, &KernelEditor::changed, this,
            [this, &argument](const KernelFile& kernel) { set(argument, kernel); });
    connect(editor, &KernelEditor::allowed, this, &StepForm::kernelAllowed);
    connect(editor, &KernelEditor::otherFileWanted, this, &StepForm::otherKernelWanted);
}

void StepForm::addAlternatives(const Argument& first, const Argument& second)
{
    QComboBox* list =
        addList("by", tr("by"), first, QStringList{first.name, second.name} + wordsIn(first));
    list->setToolTip(tr("Which of these is given"));
    const auto* word = m_step.find<std::string>(first.name);
    list->setCurrentText(word ? qt(*word)
                              : (m_step.value(first.name).index() == 0 ? second : first).name);
    const std::array fields{addValue(first, first.name), addValue(second, second.name)};
    connect(list, &QComboBox::currentIndexChanged, this, [=, this, &first, &second](int index) {
        set(index == 1 ? second : first,
            index < 2 ? fields[index]->value() : list->currentText().toStdString());
    });
}

ValueField* StepForm::addValue(const Argument& argument, const QString& label)
{
    auto* field = new ValueField(argument, m_step.value(argument.name));
    addRow(label, field, [this, &argument] {
        const Value& value = m_step.value(argument.name);
        const bool isWord = std::holds_alternative<std::string>(value);
        return m_step.applies(argument) && value.index() != 0 && (!isWord || m_hasLevel);
    });
    // An argument that no longer applies has gone back to its default.
    if (argument.type == ArgumentType::Length)
        m_listUpdates.emplace_back([=, this, &argument] {
            if (!m_step.applies(argument))
                field->showNumber(m_step.number(argument.name));
        });
    connect(field, &ValueField::changed, this,
            [=, this, &argument] { set(argument, field->value()); });
    return field;
}

// A list says whether it is left out, one of its words, or the value in the row below.
void StepForm::addWordsOrValue(const Argument& argument)
{
    const QString none = argument.type == ArgumentType::Length ? tr("for each axis") : tr("none");
    const QString given = argument.type == ArgumentType::Length ? tr("for all axes") : tr("given");
    QStringList items = wordsIn(argument) << given;
    if (argument.fallback && !*argument.fallback)
        items.prepend(none);
    QComboBox* list = addList(argument.name + std::string("Kind"), argument.name, argument, items);
    ValueField* field = addValue(argument, " ");
    m_listUpdates.emplace_back([=, this, &argument] {
        const Value& value = m_step.value(argument.name);
        const auto* word = std::get_if<std::string>(&value);
        const QSignalBlocker blocker(list);
        list->setCurrentText(word ? qt(*word) : value.index() == 0 ? none : given);
    });
    connect(list, &QComboBox::currentTextChanged, this, [=, this, &argument](const QString& item) {
        set(argument, item == given ? field->value() : item == none ? Value() : item.toStdString());
    });
    if (argument.type == ArgumentType::Level)
        addHistogram(argument, field);
}

void StepForm::addHistogram(const Argument& argument, ValueField* field)
{
    auto* slider = new HistogramSlider("levelSlider", argument.name,
                                       tr("This slice's values. Drag the level."));
    m_form->addRow(slider);
    m_rows.push_back(
        {slider, [this, &argument] { return m_hasLevel && m_step.applies(argument); }});
    connect(slider, &HistogramSlider::moved, this,
            [=, this, &argument](int /*handle*/, double level) {
                field->showNumber(level);
                set(argument, field->value());
            });
    m_showLevel = [=, this, &argument](const LevelReport& report, bool isPlaying) {
        const auto* given = m_step.find<double>(argument.name);
        const double level = given ? *given : report.level;
        if (!given) // The box follows a level that is found, so that giving one starts from there.
            field->showNumber(QString::number(level, 'g', 4).toDouble());
        slider->setOnlyGrows(isPlaying);
        slider->setContents(report.values, {level}, [level](double value) {
            return value > level ? Qt::white : Qt::black;
        });
    };
}

void StepForm::showLevel(const LevelReport* report, bool isPlaying)
{
    if (report && m_showLevel)
        m_showLevel(*report, isPlaying);
    const bool hasLevel = report && m_showLevel;
    if (std::exchange(m_hasLevel, hasLevel) != hasLevel)
        showRows();
}

QComboBox* StepForm::addList(const std::string& name, const QString& label,
                             const Argument& argument, const QStringList& items)
{
    auto* list = new QComboBox;
    list->addItems(items);
    takeWheelOnlyWithFocus(list);
    nameControl(list, name.c_str(), label, argument.help);
    addRow(label, list, [this, &argument] { return m_step.applies(argument); });
    return list;
}

void StepForm::addRow(const QString& label, QWidget* control, std::function<bool()> isShown)
{
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QLabel* caption = makeLabel("", "quiet");
    caption->setText(label);
    caption->setMinimumWidth(fontMetrics().horizontalAdvance("threshold"));
    m_form->addRow(caption, control);
    m_rows.push_back({control, std::move(isShown)});
}

void StepForm::set(const Argument& argument, const Value& value)
{
    m_step.set(argument.name, value);
    showRows();
    emit edited(m_step);
}

void StepForm::showRows()
{
    for (const auto& update : m_listUpdates)
        update();
    for (const Row& row : m_rows)
        m_form->setRowVisible(row.control, row.isShown());
}

} // namespace slicewise
