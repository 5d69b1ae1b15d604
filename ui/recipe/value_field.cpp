#include "ui/recipe/value_field.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/number_box.h"

#include <QHBoxLayout>

namespace slicewise {
namespace {

constexpr double largestNumber = 1e308;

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
    NumberBox* box = argument.type == ArgumentType::Number
                         ? new NumberBox(least, most, 0.25, number)
                     : argument.type == ArgumentType::Size ? new NumberBox(1, maxSide, 64, number)
                     : argument.type == ArgumentType::Range
                         ? new NumberBox(-largestNumber, largestNumber, 10, number)
                         : new NumberBox(least, most,
                                         argument.type == ArgumentType::Level ? 10
                                         : bounds.isOdd                       ? 2
                                                                              : 1,
                                         number);
    if (argument.type == ArgumentType::Size || argument.type == ArgumentType::Whole)
        box->setDecimals(0);
    if (argument.type != ArgumentType::Number)
        box->refusePercent();
    return box;
}

} // namespace

ValueField::ValueField(const Argument& argument, const Value& value) : m_argument(argument)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    const Value start = startOf(argument, value);
    if (const auto* size = std::get_if<Size>(&start)) {
        addBox("width", tr("Width"), size->width);
        addBox("height", tr("Height"), size->height);
    } else if (const auto* range = std::get_if<Interval>(&start)) {
        addBox("low", tr("Low"), range->low);
        addBox("high", tr("High"), range->high);
    } else {
        addBox(argument.name, argument.name, std::get<double>(start));
    }
}

void ValueField::addBox(const char* name, const QString& title, double number)
{
    QDoubleSpinBox* box = m_boxes.emplace_back(makeBoxFor(m_argument, number));
    nameControl(box, name, title, m_argument.help);
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    takeWheelOnlyWithFocus(box);
    layout()->addWidget(box);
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
    if (m_argument.type == ArgumentType::Range)
        return first == last ? startOf(m_argument, {}) : Interval{first, last};
    return first;
}

void ValueField::showNumber(double number)
{
    const QSignalBlocker blocker(m_boxes.front());
    m_boxes.front()->setValue(number);
}

} // namespace slicewise
