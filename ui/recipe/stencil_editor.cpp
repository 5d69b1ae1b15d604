#include "ui/recipe/stencil_editor.h"

#include "app/report/qt_text.h"
#include "gpu/expression/presets.h"
#include "ui/recipe/mistake_mark.h"
#include "ui/recipe/parameter_slider.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFontDatabase>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

namespace slicewise {
namespace {

constexpr int ownStencil = 0; // In the list, where the presets follow it.

} // namespace

StencilEditor::StencilEditor(const Stencil& stencil)
    : m_stencil(stencil),
      m_presets(new QComboBox),
      m_text(new QPlainTextEdit(qt(stencil.text))),
      m_mistake(makeLabel("stencilMistake", "mistake")),
      m_sliders(new QVBoxLayout)
{
    nameControl(m_presets, "stencilPresets", tr("Stencil"), tr("Expressions to start from"));
    takeWheelOnlyWithFocus(m_presets);
    m_presets->addItem(tr("your own"));
    for (const StencilPreset& preset : stencilPresets)
        m_presets->addItem(tr(preset.title));
    nameControl(m_text, "stencilText", tr("Stencil"),
                tr("I(dy,dx) is the pixel dy rows down and dx columns right, and W(dy,dx) that of "
                   "an array W. There are row, col and slice, + - * / ^, comparisons, & | ~, abs "
                   "sqrt exp log sin cos tan atan2 floor ceil round mod hypot sign min max, and pi "
                   "eps Inf NaN. Any other name gets a slider."));
    m_text->setPlaceholderText("(I(0,0)/S + I(-S,-S))/2");
    m_text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_text->setTabChangesFocus(true);
    m_text->setFixedHeight(4 * m_text->fontMetrics().lineSpacing() + 12);
    m_mistake->setWordWrap(true);
    m_mistake->setMinimumWidth(1);
    auto* code = new QPushButton(tr("Show the Code"));
    nameControl(code, "stencilCode", code->text(),
                tr("The CUDA kernel that is made from the stencil"));
    code->setFocusPolicy(Qt::TabFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_presets);
    layout->addWidget(m_text);
    layout->addWidget(m_mistake);
    layout->addLayout(m_sliders);
    layout->addWidget(code);
    m_mistake->hide();
    showStencil();

    m_pause.setSingleShot(true);
    m_pause.setInterval(80);
    connect(&m_pause, &QTimer::timeout, this, &StencilEditor::applyText);
    connect(m_text, &QPlainTextEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_presets, &QComboBox::currentIndexChanged, this, &StencilEditor::choosePreset);
    connect(code, &QPushButton::clicked, this, &StencilEditor::codeWanted);
}

void StencilEditor::choosePreset(int index)
{
    if (index == ownStencil)
        return;
    m_text->setPlainText(stencilPresets.at(index - 1).text);
    m_pause.stop();
    apply(stencilPresets.at(index - 1).text, {}); // Its parameters start at 1.
}

void StencilEditor::applyText()
{
    apply(m_text->toPlainText().toStdString(), valuesOf(m_stencil));
}

void StencilEditor::apply(const std::string& text, const ParameterValues& values)
{
    try {
        m_stencil = parseStencil(text, values, UnknownNames::StartAtOne);
    } catch (const Mistake& error) {
        showMistake(error.what(), error.place);
        return;
    }
    m_mistake->hide();
    m_text->setExtraSelections({});
    showStencil();
    emit changed(m_stencil);
}

void StencilEditor::showMistake(const QString& message, TextPlace place)
{
    markMistake(m_text, place);
    m_mistake->setText(message);
    m_mistake->show();
}

void StencilEditor::showStencil()
{
    const QSignalBlocker blocker(m_presets);
    const auto* preset = std::ranges::find(stencilPresets, m_stencil.text, &StencilPreset::text);
    m_presets->setCurrentIndex(preset == stencilPresets.end()
                                   ? ownStencil
                                   : 1 + static_cast<int>(preset - stencilPresets.begin()));

    // A slider must survive its own drag.
    const std::vector<Stencil::Parameter> parameters = m_stencil.parameters;
    if (std::exchange(m_shown, parameters) == parameters)
        return;
    qDeleteAll(findChildren<ParameterSlider*>());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        auto* slider = new ParameterSlider(
            parameters[i], parameters[i].isWhole ? largestOffset : ParameterSlider::anyValue);
        m_sliders->addWidget(slider);
        connect(slider, &ParameterSlider::moved, this,
                [this, i](double value) { moveParameter(i, value); });
    }
}

// On the last good text, so that a slider works while the text has a mistake.
void StencilEditor::moveParameter(std::size_t index, double value)
{
    ParameterValues values = valuesOf(m_stencil);
    values[m_shown[index].name] = value;
    try {
        m_stencil = parseStencil(m_stencil.text, values);
    } catch (const Mistake& error) {
        showMistake(error.what(), error.place);
        return;
    }
    m_shown = m_stencil.parameters;
    emit changed(m_stencil);
    if (!m_mistake->isHidden())
        m_pause.start(); // The value may have mended it.
}

} // namespace slicewise
