#pragma once

#include <QDoubleSpinBox>

namespace slicewise {

// Shows 2 and not 2.000000.
class NumberBox : public QDoubleSpinBox {
public:
    NumberBox(double least, double most, double step, double value)
    {
        setDecimals(6);
        setRange(least, most);
        setSingleStep(step);
        setValue(value);
        setLocale(QLocale::c()); // As on the command line.
    }

    QString textFromValue(double value) const override
    {
        return QString::number(value, 'f', QLocale::FloatingPointShortest);
    }
};

} // namespace slicewise
