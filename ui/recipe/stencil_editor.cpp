#include "ui/recipe/stencil_editor.h"

#include "app/report/qt_text.h"
#include "gpu/expression/presets.h"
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

// The presets follow these.
enum PresetChoice { NoStencil, OwnStencil, FirstPreset };

} // namespace

StencilEditor::StencilEditor(const std::optional<Stencil>& stencil)
    : m_stencil(stencil),
      m_presets(new QComboBox),
      m_text(new QPlainTextEdit(stencil ? qt(stencil->text) : QString())),
      m_mistake(makeLabel("stencilMistake", "mistake")),
      m_sliders(new QVBoxLayout)
{
    m_presets->addItems({tr("none"), tr("your own")});
    for (const StencilPreset& preset : stencilPresets)
        m_presets->addItem(tr(preset.title));
    nameControl(m_text, "stencilText", tr("Stencil"),
                tr("I(dy,dx) is the pixel dy rows down and dx columns right. There are + - * / ^, "
                   "comparisons, abs sqrt exp log min max, and pi eps Inf NaN. Any other name gets "
                   "a slider."));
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
    layout->addWidget(m_text);
    layout->addWidget(m_mistake);
    layout->addLayout(m_sliders);
    layout->addWidget(code);
    m_mistake->hide();
    showStencil();
    setHidden(!stencil);

    m_pause.setSingleShot(true);
    m_pause.setInterval(80);
    connect(&m_pause, &QTimer::timeout, this, &StencilEditor::applyText);
    connect(m_text, &QPlainTextEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    connect(m_presets, &QComboBox::currentIndexChanged, this, &StencilEditor::choosePreset);
    connect(code, &QPushButton::clicked, this, &StencilEditor::codeWanted);
}

void StencilEditor::choosePreset(int index)
{
    setHidden(index == NoStencil);
    if (index >= FirstPreset) {
        m_stencil.reset(); // Its parameters start at 1.
        m_text->setPlainText(stencilPresets.at(index - FirstPreset).text);
    }
    m_pause.stop();
    if (index == NoStencil)
        apply({}, {});
    else if (index >= FirstPreset || !m_stencil)
        applyText();
}

void StencilEditor::applyText()
{
    apply(m_text->toPlainText().toStdString(),
          m_stencil ? valuesOf(*m_stencil) : ParameterValues());
}

void StencilEditor::apply(const std::string& text, const ParameterValues& values)
{
    try {
        m_stencil = QString::fromStdString(text).trimmed().isEmpty()
                        ? std::nullopt
                        : std::optional(parseStencil(text, values, UnknownNames::StartAtOne));
    } catch (const StencilError& error) {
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
    const QByteArray utf8 = m_text->toPlainText().toUtf8();
    const auto positionOf = [&](std::size_t bytes) {
        return static_cast<int>(QString::fromUtf8(utf8.left(static_cast<qsizetype>(bytes))).size());
    };
    const int end = positionOf(place.end);
    QTextEdit::ExtraSelection mark{QTextCursor(m_text->document()), {}};
    // Something that is missing at the end is marked on what comes last.
    mark.cursor.setPosition(std::max(0, std::min(positionOf(place.begin), end - 1)));
    mark.cursor.setPosition(end, QTextCursor::KeepAnchor);
    mark.format.setBackground(QColor(0xC6, 0x28, 0x28));
    mark.format.setForeground(Qt::white);
    mark.format.setFontUnderline(true);
    m_text->setExtraSelections({mark});
    m_mistake->setText(message);
    m_mistake->show();
}

void StencilEditor::showStencil()
{
    if (const QSignalBlocker blocker(m_presets); m_stencil) {
        const auto* preset =
            std::ranges::find(stencilPresets, m_stencil->text, &StencilPreset::text);
        m_presets->setCurrentIndex(preset == stencilPresets.end()
                                       ? OwnStencil
                                       : FirstPreset
                                             + static_cast<int>(preset - stencilPresets.begin()));
    }
    findChild<QPushButton*>()->setEnabled(m_stencil.has_value());

    // A slider must survive its own drag.
    const std::vector<Stencil::Parameter> parameters = m_stencil.value_or(Stencil()).parameters;
    if (std::exchange(m_shown, parameters) == parameters)
        return;
    qDeleteAll(findChildren<ParameterSlider*>());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        auto* slider = new ParameterSlider(parameters[i]);
        m_sliders->addWidget(slider);
        connect(slider, &ParameterSlider::moved, this,
                [this, i](double value) { moveParameter(i, value); });
    }
}

// On the last good text, so that a slider works while the text has a mistake.
void StencilEditor::moveParameter(std::size_t index, double value)
{
    ParameterValues values = valuesOf(*m_stencil);
    values[m_shown[index].name] = value;
    try {
        m_stencil = parseStencil(m_stencil->text, values);
    } catch (const StencilError& error) {
        showMistake(error.what(), error.place);
        return;
    }
    m_shown = m_stencil->parameters;
    emit changed(m_stencil);
    if (!m_mistake->isHidden())
        m_pause.start(); // The value may have mended it.
}

} // namespace slicewise
