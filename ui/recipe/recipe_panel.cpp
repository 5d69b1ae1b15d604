#include "ui/recipe/recipe_panel.h"

#include "app/explore/explorer.h"
#include "app/machine/stencil_warm_up.h"
#include "app/report/qt_text.h"
#include "ui/compare/code_dialog.h"
#include "ui/recipe/stencil_editor.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/histogram_slider.h"
#include "ui/widgets/number_box.h"

#include <QCheckBox>
#include <QLabel>
#include <QSpinBox>

namespace slicewise {
namespace {

// In the order of Recipe::resize.
enum class ResizeBy { Nothing, Factor, Size };

QSpinBox* makeSideBox(int value)
{
    auto* box = new WholeNumberBox(1, maxSide, value);
    box->setSingleStep(64);
    return box;
}

} // namespace

RecipePanel::RecipePanel(WindowModel& model)
    : m_model(model), m_workspace(model.workspace()), m_form(new QFormLayout(this))
{
    m_form->setContentsMargins({});
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    m_gray = addSwitch("gray", tr("Turn colour to grey"), &Recipe::gray,
                       tr("Edges always work on grey"));
    addResize();
    addFilters();
    addEdges();
    addOutput();
    connect(&m_workspace, &Workspace::opened, this, &RecipePanel::showWhatApplies);
    showWhatApplies();
}

void RecipePanel::addResize()
{
    const auto& resize = m_workspace.recipe().resize;
    const auto* scale = std::get_if<Scale>(&resize);
    const Size size =
        std::holds_alternative<Size>(resize) ? std::get<Size>(resize) : Size{1024, 1024};

    addHeading(tr("Resize"));
    m_resizeBy = new QComboBox;
    m_resizeBy->addItems({tr("none"), tr("by a factor"), tr("to a size")});
    m_resizeBy->setCurrentIndex(static_cast<int>(resize.index()));
    addRow("resize", tr("Mode"), m_resizeBy, tr("Resize as MATLAB's imresize does"));
    m_scale = new NumberBox(1e-6, 1e6, 0.25, scale ? scale->factor : 2);
    addRow("scale", tr("Factor"), m_scale, tr("Each side becomes this much longer, rounded up"));
    m_width = makeSideBox(size.width);
    addRow("width", tr("Width"), m_width, tr("Columns of the resized plane"));
    m_height = makeSideBox(size.height);
    addRow("height", tr("Height"), m_height, tr("Rows of the resized plane"));
    m_method = addChoice("method", tr("Method"), methodNames, &Recipe::method,
                         tr("The interpolation filter"));
    m_antialias = addSwitch("antialias", tr("Antialias"), &Recipe::antialias,
                            tr("Widen the filter when shrinking"));

    connect(m_resizeBy, &QComboBox::currentIndexChanged, this, &RecipePanel::applyResize);
    connect(m_scale, &QDoubleSpinBox::valueChanged, this, &RecipePanel::applyResize);
    connect(m_width, &QSpinBox::valueChanged, this, &RecipePanel::applyResize);
    connect(m_height, &QSpinBox::valueChanged, this, &RecipePanel::applyResize);
}

void RecipePanel::addFilters()
{
    addHeading(tr("Filter"));
    auto* sigma = new NumberBox(0, largestSigma, 0.5, m_workspace.recipe().smooth.value_or(0));
    sigma->setSpecialValueText(tr("none"));
    addRow("smooth", tr("Smooth"), sigma,
           tr("The sigma of a Gaussian, in pixels, as in MATLAB's imgaussfilt"));
    auto* editor = new StencilEditor(m_workspace.recipe().stencil);
    addRow("stencil", tr("Stencil"), editor->presets(),
           tr("An expression of each pixel's neighbours"));
    m_form->addRow(editor);

    connect(sigma, &QDoubleSpinBox::valueChanged, this, [this](double value) {
        edit([&](Recipe& recipe) {
            recipe.smooth = value > 0 ? std::optional(value) : std::nullopt;
        });
    });
    connect(editor, &StencilEditor::changed, this, [this](const std::optional<Stencil>& stencil) {
        edit([&](Recipe& recipe) { recipe.stencil = stencil; });
    });
    for (const auto signal : {&QComboBox::highlighted, &QComboBox::currentIndexChanged}) {
        connect(editor->presets(), signal, this, [this] {
            if (m_model.worker().machine())
                warmUpStencils(m_model.worker().machine()->device);
        });
    }
    connect(editor, &StencilEditor::codeWanted, this,
            [this] { showCode(window(), m_model.controller<Racer>(), CodePage::Kernel); });
}

void RecipePanel::addEdges()
{
    const std::optional<double> threshold = m_workspace.recipe().threshold;
    addHeading(tr("Edges"));
    addChoice("edges", tr("Mode"), edgeModeNames, &Recipe::edges, tr("Sobel edges"));
    m_automatic = new QCheckBox(tr("Automatic threshold"));
    m_automatic->setChecked(!threshold);
    addRow("automatic", {}, m_automatic, tr("Twice each plane's root mean square gradient"));
    auto* level = new NumberBox(0, 1e308, 10, threshold.value_or(60));
    level->refusePercent();
    m_threshold = level;
    addRow("threshold", tr("Threshold"), m_threshold,
           tr("The gradient above which a pixel is an edge. A step of 1 has a gradient of 4."));
    m_gradient = new HistogramSlider("gradient", tr("Threshold"),
                                     tr("This slice's gradients. Drag the threshold."));
    m_form->addRow(m_gradient);
    m_border = addChoice(
        "border", tr("Border"), borderNames, &Recipe::border,
        tr("What a stencil and edges find outside the plane. Valid drops the outermost pixels."));

    connect(m_automatic, &QCheckBox::toggled, this, &RecipePanel::applyThreshold);
    connect(m_threshold, &QDoubleSpinBox::valueChanged, this, &RecipePanel::applyThreshold);
    connect(m_gradient, &HistogramSlider::moved, this, [this](int /*handle*/, double value) {
        const std::array blockers{QSignalBlocker(m_automatic), QSignalBlocker(m_threshold)};
        m_automatic->setChecked(false);
        m_threshold->setValue(value);
        applyThreshold();
    });
    connect(&m_model.controller<Explorer>(), &Explorer::figuresChanged, this,
            &RecipePanel::showGradient);
}

void RecipePanel::showGradient()
{
    const auto& gradient = m_model.controller<Explorer>().report().gradient;
    if (const bool isShown = gradient && m_workspace.recipe().thresholds();
        m_gradient->isHidden() == isShown)
        m_form->setRowVisible(m_gradient, isShown);
    if (!gradient)
        return;
    const double threshold = m_workspace.recipe().threshold.value_or(2 * gradient->tally.rms());
    // The box follows an automatic threshold, so that unticking starts from it.
    if (const QSignalBlocker blocker(m_threshold); m_automatic->isChecked())
        m_threshold->setValue(QString::number(threshold, 'g', 4).toDouble());
    m_gradient->setContents(*gradient, {threshold}, [threshold](double value) {
        return value > threshold ? Qt::white : Qt::black;
    });
}

void RecipePanel::addOutput()
{
    addHeading(tr("Result"));
    addChoice("reduce", tr("Reduce"), reductionNames, &Recipe::reduce,
              tr("Fold each channel's slices into one plane"));
    m_along = addChoice("along", tr("Along"), alongNames, &Recipe::along,
                        tr("The axis of the hyperstack to fold"));
    addPyramid();

    std::vector<decltype(Recipe::convert)> conversions{std::monostate(), InputType()};
    auto* type = new QComboBox;
    type->addItems({tr("as computed"), tr("as the input")});
    for (const auto& entry : pixelTypeNames.entries) {
        conversions.emplace_back(entry.value);
        type->addItem(qt(std::string(entry.name)));
    }
    type->setCurrentIndex(static_cast<int>(
        std::ranges::find(conversions, m_workspace.recipe().convert) - conversions.begin()));
    addRow("type", tr("Type"), type, tr("Integers are rounded and saturate"));
    connect(type, &QComboBox::currentIndexChanged, this, [=, this](int index) {
        edit([&](Recipe& recipe) { recipe.convert = conversions[index]; });
    });
}

void RecipePanel::addPyramid()
{
    auto* levels = new WholeNumberBox(1, mostLevels, m_workspace.recipe().pyramid);
    levels->setSpecialValueText(tr("none"));
    levels->setSuffix(tr(" levels"));
    addRow("pyramid", tr("Pyramid"), levels,
           tr("Follow each plane with copies of half the size, and half again"));
    m_shownLevel = new WholeNumberBox(1, 1, 1);
    m_shownLevel->setPrefix(tr("level "));
    addRow("shownLevel", tr("Show"), m_shownLevel,
           tr("The level in the pictures. Races and exports have them all."));

    connect(levels, &QSpinBox::valueChanged, this,
            [this](int count) { edit([&](Recipe& recipe) { recipe.pyramid = count; }); });
    connect(m_shownLevel, &QSpinBox::valueChanged, this,
            [this](int level) { m_workspace.setShownLevel(level - 1); });
}

void RecipePanel::addHeading(const QString& title)
{
    QLabel* heading = makeLabel("", "title");
    heading->setText(title);
    heading->setContentsMargins(0, 12, 0, 0);
    m_form->addRow(heading);
}

void RecipePanel::addRow(const char* name, const QString& label, QWidget* control,
                         const QString& help)
{
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    addField(m_form, name, label, control, help);
    if (QWidget* caption = m_form->labelForField(control))
        caption->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Threshold")));
}

template <class Value, std::size_t Count>
QComboBox* RecipePanel::addChoice(const char* name, const QString& label,
                                  const Names<Value, Count>& names, Value Recipe::*part,
                                  const QString& help)
{
    auto* box = new QComboBox;
    for (const auto& entry : names.entries)
        box->addItem(qt(std::string(entry.name)));
    box->setCurrentText(qt(names.nameOf(m_workspace.recipe().*part)));
    addRow(name, label, box, help);
    connect(box, &QComboBox::currentIndexChanged, this, [this, &names, part](int index) {
        edit([&](Recipe& recipe) { recipe.*part = names.entries[index].value; });
    });
    return box;
}

QCheckBox* RecipePanel::addSwitch(const char* name, const QString& label, bool Recipe::*part,
                                  const QString& help)
{
    auto* box = new QCheckBox(label);
    box->setChecked(m_workspace.recipe().*part);
    addRow(name, {}, box, help);
    connect(box, &QCheckBox::toggled, this,
            [this, part](bool isOn) { edit([&](Recipe& recipe) { recipe.*part = isOn; }); });
    return box;
}

template <class Change>
void RecipePanel::edit(Change change)
{
    Recipe recipe = m_workspace.recipe();
    change(recipe);
    m_workspace.setRecipe(recipe);
    showWhatApplies();
}

void RecipePanel::applyResize()
{
    edit([this](Recipe& recipe) {
        const auto by = static_cast<ResizeBy>(m_resizeBy->currentIndex());
        recipe.resize = {};
        if (by == ResizeBy::Factor)
            recipe.resize = Scale{m_scale->value()};
        if (by == ResizeBy::Size)
            recipe.resize = Size{m_width->value(), m_height->value()};
    });
}

void RecipePanel::applyThreshold()
{
    edit([this](Recipe& recipe) {
        recipe.threshold = m_threshold->value();
        if (m_automatic->isChecked())
            recipe.threshold.reset();
    });
}

void RecipePanel::showWhatApplies()
{
    const Recipe& recipe = m_workspace.recipe();
    const auto& stack = m_workspace.stack();
    const Axes axes = stack ? stack->source->info().axes : Axes();
    const bool thresholds = recipe.thresholds();
    const bool hasSize = std::holds_alternative<Size>(recipe.resize);
    m_form->setRowVisible(m_gray, stack && stack->source->info().shape.samples > 1);
    m_form->setRowVisible(m_scale, std::holds_alternative<Scale>(recipe.resize));
    m_form->setRowVisible(m_width, hasSize);
    m_form->setRowVisible(m_height, hasSize);
    m_form->setRowVisible(m_method, recipe.resizes());
    m_form->setRowVisible(m_antialias, recipe.resizes());
    m_form->setRowVisible(m_automatic, thresholds);
    m_form->setRowVisible(m_threshold, thresholds);
    m_threshold->setEnabled(recipe.threshold.has_value());
    showGradient();
    m_form->setRowVisible(
        m_along, recipe.reduces() && ((axes.z > 1 && axes.t > 1) || recipe.along != Along::Both));
    m_form->setRowVisible(m_border, recipe.hasBorder());
    m_form->setRowVisible(m_shownLevel, recipe.pyramid > 1);
    const QSignalBlocker blocker(m_shownLevel);
    m_shownLevel->setRange(1, recipe.pyramid);
    m_shownLevel->setValue(m_workspace.shownLevel() + 1);
}

} // namespace slicewise
