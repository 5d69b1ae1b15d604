#pragma once

#include "gpu/recipe/step.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QSlider;

namespace slicewise {

// The control for a value of one argument that is no word: a number, a length, a size or a range.
class ValueField : public QWidget {
    Q_OBJECT

public:
    // It starts from the argument's example if the value is not of its type.
    ValueField(const Argument& argument, const Value& value);

    Value value() const;
    // Shows a number without announcing it.
    void showNumber(double number);

signals:
    void changed();

private:
    void addBox(const char* name, const QString& title, double number);
    void addUnitsAndSlider(const std::string& unit);
    void addSlider();
    void placeSlider();

    const Argument& m_argument;
    std::vector<QDoubleSpinBox*> m_boxes;
    QComboBox* m_unit = nullptr; // These three are only for a length.
    QSlider* m_slider = nullptr;
    double m_sliderStep = 0;
};

} // namespace slicewise
