#include "ui/recipe/value_field.h"

#include "app/report/qt_text.h"
#include "gpu/core/number_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"
#include "ui/widgets/round_number.h"

#include <QComboBox>
#include <QGridLayout>
#include <QSlider>

namespace slicewise {
namespace {

constexpr double largestNumber = 1e308;
constexpr int sliderPlaces = 100;

Value startOf(const Argument& argument, const Value& value)
{
    if (value.index() != 0 && !std::holds_alternative<std::string>(value))
        return value;
    const std::string example = argument.example;
    return argument.parse(example.substr(0, example.find(' ')), argument.name);
}

NumberBox* makeBoxFor(const Argument& argument, double number)
{
    constexpr double smallestAboveZero = 1e-6;
    const Bounds& bounds = argument.bounds;
    const double least =
        std::max(bounds.least, -largestNumber) + (bounds.excludesLeast ? smallestAboveZero : 0);
    const double most = std::min(bounds.most, largestNumber);
    const ArgumentType type = argument.type;
    const bool isSize = type == ArgumentType::Size || type == ArgumentType::VolumeSize;
    NumberBox* box =
        type == ArgumentType::Number   ? new NumberBox(least, most, 0.25, number)
        : type == ArgumentType::Length ? new NumberBox(least, largestNumber, 0.25, number)
        : isSize                       ? new NumberBox(1, maxSide, 64, number)
        : type == ArgumentType::Range  ? new NumberBox(-largestNumber, largestNumber, 10, number)
                                       : new NumberBox(least, most,
                                                      type == ArgumentType::Level ? 10
                                                       : bounds.isOdd              ? 2
                                                                                   : 1,
                                                       number);
    if (isSize || type == ArgumentType::Whole)
        box->setDecimals(0);
    if (argument.type != ArgumentType::Number)
        box->refusePercent();
    return box;
}

} // namespace

ValueField::ValueField(const Argument& argument, const Value& value) : m_argument(argument)
{
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    const Value start = startOf(argument, value);
    if (const auto* size = std::get_if<Size>(&start)) {
        addBox("width", tr("Width"), size->width);
        addBox("height", tr("Height"), size->height);
        if (size->depth > 0)
            addBox("depth", tr("Depth"), size->depth);
    } else if (const auto* length = std::get_if<Length>(&start)) {
        addBox(argument.name, argument.name, length->number);
        addUnitsAndSlider(length->unit);
    } else if (const auto* range = std::get_if<Interval>(&start)) {
        addBox("low", tr("Low"), range->low);
        addBox("high", tr("High"), range->high);
    } else {
        addBox(argument.name, argument.name, std::get<double>(start));
        if (argument.type == ArgumentType::Length)
            addUnitsAndSlider(argument.unit);
        else if (argument.type == ArgumentType::Number && std::string_view(argument.unit) == "px")
            addSlider();
    }
}

void ValueField::addUnitsAndSlider(const std::string& unit)
{
    m_unit = new QComboBox;
    m_unit->addItem(m_argument.unit);
    for (const char* common : commonLengthUnits)
        m_unit->addItem(common);
    if (m_unit->findText(qt(unit)) < 0)
        m_unit->addItem(qt(unit));
    m_unit->setCurrentText(qt(unit));
    nameControl(m_unit, (m_argument.name + std::string("Unit")).c_str(), tr("Unit"),
                tr("Pixels, or a real unit of length"));
    takeWheelOnlyWithFocus(m_unit);
    static_cast<QGridLayout*>(layout())->addWidget(m_unit, 0, 1);
    addSlider();
    connect(m_unit, &QComboBox::currentIndexChanged, this, [this] {
        m_sliderStep = 0;
        placeSlider();
        emit changed();
    });
}

void ValueField::addSlider()
{
    m_slider = new QSlider(Qt::Horizontal);
    m_slider->setRange(m_argument.bounds.excludesLeast ? 1 : 0, sliderPlaces);
    nameControl(m_slider, (m_argument.name + std::string("Slider")).c_str(), m_argument.name,
                m_argument.help);
    takeWheelOnlyWithFocus(m_slider);
    static_cast<QGridLayout*>(layout())->addWidget(m_slider, 1, 0, 1, -1);
    placeSlider();
    connect(m_boxes[0], &QDoubleSpinBox::valueChanged, this, &ValueField::placeSlider);
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int place) { m_boxes[0]->setValue(withoutNoise(place * m_sliderStep)); });
}

// A value that is typed beyond the slider's end moves that out.
void ValueField::placeSlider()
{
    const double number = m_boxes[0]->value();
    if (m_sliderStep == 0 || number > withoutNoise(sliderPlaces * m_sliderStep)) {
        const double least = !m_unit || m_unit->currentIndex() == 0 || number == 0 ? 10 : 0;
        m_sliderStep =
            roundNumberAbove(std::max(least, std::min(2 * number, 1e300))) / sliderPlaces;
    }
    const QSignalBlocker blocker(m_slider);
    m_slider->setValue(qRound(std::min<double>(number / m_sliderStep, sliderPlaces)));
}

void ValueField::addBox(const char* name, const QString& title, double number)
{
    QDoubleSpinBox* box = m_boxes.emplace_back(makeBoxFor(m_argument, number));
    nameControl(box, name, title, m_argument.help);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    takeWheelOnlyWithFocus(box);
    auto* grid = static_cast<QGridLayout*>(layout());
    const auto column = static_cast<int>(m_boxes.size()) - 1;
    grid->addWidget(box, 0, column);
    grid->setColumnStretch(column, 1);
    if (m_argument.bounds.isOdd)
        connect(box, &QDoubleSpinBox::editingFinished, box,
                [box] { box->setValue(static_cast<int>(box->value()) | 1); });
    connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
        // A range with equal ends, or an even number that must be odd, is still being typed.
        const double first = m_boxes.front()->value();
        if (m_argument.type == ArgumentType::Range
                ? first != m_boxes[1]->value()
                : !m_argument.bounds.isOdd || std::fmod(first, 2) == 1)
            emit changed();
    });
}

Value ValueField::value() const
{
    const double first = m_boxes.front()->value();
    const double last = m_boxes.back()->value();
    if (m_argument.type == ArgumentType::Size)
        return Size{static_cast<int>(first), static_cast<int>(last)};
    if (m_argument.type == ArgumentType::VolumeSize)
        return Size{static_cast<int>(first), static_cast<int>(m_boxes[1]->value()),
                    static_cast<int>(last)};
    if (m_unit && m_unit->currentIndex() > 0 && first > 0)
        return Length{first, m_unit->currentText().toStdString()};
    if (m_unit)
        return std::min(first, m_argument.bounds.most);
    if (m_argument.type == ArgumentType::Range)
        return first == last ? startOf(m_argument, {}) : Interval{first, last};
    return first;
}

void ValueField::showNumber(double number)
{
    const QSignalBlocker blocker(m_boxes.front());
    m_boxes.front()->setValue(number);
    if (m_slider)
        placeSlider();
}

} // namespace slicewise
