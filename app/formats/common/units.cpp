#include "app/formats/common/units.h"

#include <QRegularExpression>

#include <span>

namespace slicewise {
namespace {

struct Unit {
    const char* name;
    const char* spellings;
    double size;
    const char* word = "";
};

// In nanometres. âµ and î¼ are how a µ reads that was written as UTF-8 into a Latin-1 field.
constexpr std::array lengthUnits{
    Unit{"pm", "pm|picomet(er|re)s?", 1e-3, "picometer"},
    Unit{"Å", "å|a|angstroe?ms?|ångströms?", 0.1, "angstrom"},
    Unit{"nm", "nm|nanomet(er|re)s?", 1, "nanometer"},
    Unit{"µm", "([uµμ]|âµ|î¼)m|microns?|micromet(er|re)s?", 1e3, "micrometer"},
    Unit{"mm", "mm|millimet(er|re)s?", 1e6, "millimeter"},
    Unit{"cm", "cm|centimet(er|re)s?", 1e7, "centimeter"},
    Unit{"inch", "in|inch(es)?", 2.54e7, "inch"},
    Unit{"m", "m|met(er|re)s?", 1e9, "meter"},
    Unit{"km", "km|kilomet(er|re)s?", 1e12, "kilometer"},
};

constexpr std::array timeUnits{
    Unit{"ns", "ns|nsecs?|nanoseconds?", 1e-9},
    Unit{"µs", "([uµμ]|âµ|î¼)s(ecs?)?|microseconds?", 1e-6},
    Unit{"ms", "ms|msecs?|milliseconds?", 1e-3},
    Unit{"s", "s|secs?|seconds?", 1},
    Unit{"min", "m|mins?|minutes?", 60},
    Unit{"h", "h|hrs?|hours?", 3600},
    Unit{"d", "d|days?", 86400},
};

const Unit* unitAmong(std::span<const Unit> units, const std::string& text)
{
    const QString word = QString::fromStdString(text).trimmed().toLower();
    for (const Unit& unit : units) {
        if (text == unit.name)
            return &unit;
    }
    for (const Unit& unit : units) {
        if (word.contains(QRegularExpression(QRegularExpression::anchoredPattern(unit.spellings))))
            return &unit;
    }
    return nullptr;
}

} // namespace

std::string usualUnit(const std::string& unit)
{
    const Unit* known = unitAmong(lengthUnits, unit);
    return known ? known->name : unit;
}

std::string speltOut(const std::string& unit)
{
    const Unit* known = unitAmong(lengthUnits, unit);
    return known ? known->word : unit;
}

double lengthOf(const std::string& unit, const std::string& inUnit)
{
    if (unit == inUnit)
        return 1;
    const Unit* measured = unitAmong(lengthUnits, unit);
    const Unit* measure = unitAmong(lengthUnits, inUnit);
    return measured && measure ? measured->size / measure->size : 0;
}

double secondsIn(const std::string& unit)
{
    const Unit* known = unitAmong(timeUnits, unit);
    return known ? known->size : 0;
}

} // namespace slicewise
