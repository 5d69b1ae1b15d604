#pragma once

#include "gpu/core/typed_text.h"

#include <QDoubleSpinBox>
#include <QLineEdit>

namespace slicewise {

// What somebody has typed into a box, or else a sentence on why it will not do.
struct TypedValue {
    std::optional<double> value;
    QString problem;
};

struct NumberRules {
    double least = std::numeric_limits<double>::lowest();
    double most = std::numeric_limits<double>::max();
    bool isWhole = false;
    Percent percent = Percent::IsHundredth;
};

// Reads numbers as the command line does, whatever the locale.
TypedValue readTyped(const QString& text, const NumberRules& rules);
void showProblemAt(const QWidget* box, const QString& problem);

// It leaves alone what the user has typed, or has selected in order to type over it.
void showUnlessInUse(QLineEdit* box, const QString& text);

// A spin box that reads its text through readTyped. If that is refused when the editing ends, it
// says why, and goes back to the value that it had before the first key.
template <class SpinBox, class Value>
class TypedBox : public SpinBox {
public:
    TypedBox()
    {
        this->setLocale(QLocale::c());
        QObject::connect(this->lineEdit(), &QLineEdit::textEdited, this,
                         [this] { m_beforeTyping = m_beforeTyping.value_or(this->value()); });
        QObject::connect(this, &SpinBox::editingFinished, this, [this] { m_beforeTyping.reset(); });
    }

    void refusePercent() { m_percent = Percent::Refused; }

    QValidator::State validate(QString& text, int& /*position*/) const override
    {
        return read(text).value ? QValidator::Acceptable : QValidator::Intermediate;
    }

    Value valueFromText(const QString& text) const override
    {
        return static_cast<Value>(read(text).value.value_or(this->value()));
    }

    void fixup(QString& text) const override
    {
        const TypedValue typed = read(text);
        if (typed.value)
            return;
        showProblemAt(this, typed.problem);
        text = this->prefix() + this->textFromValue(m_beforeTyping.value_or(this->value()))
               + this->suffix();
    }

protected:
    virtual bool isWhole() const { return true; }

private:
    TypedValue read(QString text) const
    {
        const QString special = this->specialValueText();
        if (text.startsWith(this->prefix()))
            text.remove(0, this->prefix().size());
        if (text.endsWith(this->suffix()))
            text.chop(this->suffix().size());
        if (!special.isEmpty() && text.trimmed().compare(special, Qt::CaseInsensitive) == 0)
            return {this->minimum(), {}};
        return readTyped(text,
                         {double(this->minimum()), double(this->maximum()), isWhole(), m_percent});
    }

    std::optional<Value> m_beforeTyping;
    Percent m_percent = Percent::IsHundredth;
};

class WholeNumberBox : public TypedBox<QSpinBox, int> {
public:
    WholeNumberBox(int least, int most, int value);
};

// A box that keeps every digit, and shows 2, not 2.000000. With no decimals it takes whole numbers.
class NumberBox : public TypedBox<QDoubleSpinBox, double> {
public:
    NumberBox(double least, double most, double increment, double value);

    QString textFromValue(double value) const override;
    void stepBy(int steps) override;

protected:
    bool isWhole() const override { return decimals() == 0; }
};

} // namespace slicewise
