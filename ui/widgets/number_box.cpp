#include "ui/widgets/number_box.h"

#include "gpu/core/number_text.h"
#include "ui/widgets/controls.h"

#include "gpu/core/error.h"

#include <QLabel>
#include <QTimer>

#include <cmath>

namespace slicewise {
namespace {

QString shortestText(double value)
{
    const bool isPlain = value == 0 || (std::abs(value) >= 1e-6 && std::abs(value) < 1e16);
    return QString::number(value, isPlain ? 'f' : 'g', QLocale::FloatingPointShortest);
}

// Some keyboards type the digits and the decimal mark of their own script.
std::string withLatinDigits(QString text)
{
    constexpr char16_t arabicDecimalMark = 0x066B;
    for (QChar& c : text) {
        if (c.isDigit())
            c = QChar(u'0' + c.digitValue());
    }
    return text.replace(QChar(arabicDecimalMark), u'.').toStdString();
}

} // namespace

TypedValue readTyped(const QString& text, const NumberRules& rules)
{
    std::optional<double> value;
    try {
        const std::string plain = withLatinDigits(text);
        using Limits = std::numeric_limits<std::int64_t>;
        if (!rules.isWhole)
            value = typedNumber(plain, rules.percent);
        else if (const auto whole = typedWhole(plain, Limits::lowest(), Limits::max()))
            value = static_cast<double>(*whole);
    } catch (const UsageError& error) {
        return {std::nullopt, error.what()};
    }
    if (!value) {
        return {std::nullopt, rules.isWhole ? QObject::tr("Type a whole number.")
                                            : QObject::tr("Type a number, such as 0.5.")};
    }
    if (*value < rules.least || *value > rules.most) {
        return {std::nullopt, QObject::tr("Type a number from %1 to %2.")
                                  .arg(shortestText(rules.least), shortestText(rules.most))};
    }
    return {value, {}};
}

void showUnlessInUse(QLineEdit* box, const QString& text)
{
    const bool isInUse = box->isModified() || (box->hasFocus() && box->hasSelectedText());
    if (!isInUse && text != box->text())
        box->setText(text);
}

void showProblemAt(const QWidget* box, const QString& problem)
{
    // A tool tip would vanish with the next move of the mouse or the focus.
    constexpr int widest = 320;
    QWidget* window = box->window();
    delete window->findChild<QLabel*>("problem", Qt::FindDirectChildrenOnly);
    QLabel* note = makeLabel("problem", "mistake");
    note->setParent(window);
    note->setAttribute(Qt::WA_TransparentForMouseEvents);
    note->setText(problem);
    note->setWordWrap(note->sizeHint().width() > widest);
    const int width =
        std::min(note->wordWrap() ? widest : note->sizeHint().width(), window->width());
    note->resize(width, note->heightForWidth(width));
    const QRect at(box->mapTo(window, QPoint()), box->size());
    const bool fitsBelow = at.bottom() + note->height() < window->height();
    note->move(std::min(at.left(), window->width() - width),
               fitsBelow ? at.bottom() + 1 : at.top() - note->height());
    note->show();
    const auto* line = qobject_cast<const QLineEdit*>(box);
    QObject::connect(line ? line : box->findChild<QLineEdit*>(), &QLineEdit::textEdited, note,
                     &QObject::deleteLater);
    QTimer::singleShot(std::chrono::seconds(8), note, &QObject::deleteLater);
}

WholeNumberBox::WholeNumberBox(int least, int most, int value)
{
    setRange(least, most);
    setValue(value);
}

NumberBox::NumberBox(double least, double most, double increment, double value)
{
    constexpr int everyDecimal = 323;
    setDecimals(everyDecimal);
    setRange(least, most);
    setSingleStep(increment);
    setValue(value);
}

QString NumberBox::textFromValue(double value) const
{
    return shortestText(value);
}

void NumberBox::stepBy(int steps)
{
    interpretText();
    setValue(withoutNoise(value() + steps * singleStep()));
    selectAll();
}

} // namespace slicewise
