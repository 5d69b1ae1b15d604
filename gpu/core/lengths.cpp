#include "gpu/core/lengths.h"

#include "gpu/core/error.h"
#include "gpu/core/number_text.h"
#include "gpu/core/typed_text.h"
#include "gpu/core/words.h"

#include <algorithm>

namespace slicewise {
namespace {

struct LengthUnit {
    std::array<std::string_view, 5> spellings; // The usual one is first.
    double nanometres;
};

constexpr std::array<LengthUnit, 9> knownLengthUnits{{
    {{"pm"}, 1e-3},
    {{"Å", "angstrom"}, 0.1},
    {{"nm"}, 1},
    {{"µm", "um", "μm", "micron", "microns"}, 1e3},
    {{"mm"}, 1e6},
    {{"cm"}, 1e7},
    {{"inch"}, 2.54e7},
    {{"km"}, 1e12},
    {{"m"}, 1e9}, // Last, since most of the others end in it.
}};

} // namespace

double nanometresIn(std::string_view unit)
{
    const auto* found = std::ranges::find(knownLengthUnits, unit,
                                          [](const LengthUnit& one) { return one.spellings[0]; });
    return found == knownLengthUnits.end() ? 0 : found->nanometres;
}

std::optional<Length> typedLength(std::string_view typed)
{
    const std::string text = plainText(typed);
    for (const LengthUnit& unit : knownLengthUnits) {
        for (const std::string_view spelling : unit.spellings) {
            const std::size_t digits = text.size() - spelling.size();
            if (spelling.empty() || text.size() <= spelling.size()
                || !isWord(text.substr(digits), spelling))
                continue;
            if (const auto number = typedNumber(text.substr(0, digits), Percent::Refused))
                return Length{*number, std::string(unit.spellings[0])};
        }
    }
    return std::nullopt;
}

VoxelSize parseVoxelSize(const std::string& text)
{
    const std::string plain = plainText(text);
    auto parts = splitText(plain, ",");
    bool fits = parts.size() == 3;
    if (parts.size() == 1) { // Only this form may have two sides, since "1,5um" may mean 1.5.
        parts = splitText(plain, "xX");
        fits = parts.size() == 2 || parts.size() == 3;
    }
    VoxelSize size;
    // The last unit holds for the sides that have none of their own.
    for (std::size_t i = parts.size(); fits && i-- > 0;) {
        const auto length = typedLength(parts[i]);
        if (length && i + 1 == parts.size())
            size.unit = length->unit;
        size.sides[i] =
            length ? length->number * (nanometresIn(length->unit) / nanometresIn(size.unit))
                   : typedNumber(parts[i], Percent::Refused).value_or(0);
        fits = size.sides[i] > 0 && std::isfinite(size.sides[i]);
    }
    if (!fits) {
        throw UsageError("--voxel needs three lengths above 0, such as 0.2,0.2,1.5um, or a pixel's "
                         "two, such as 0.2x0.2um, not \""
                         + text + "\". Write decimals with a point.");
    }
    return size;
}

std::string voxelOptionText(const VoxelSize& size)
{
    if (size.sides[2] == 0)
        return exactText(size.sides[0]) + "x" + exactText(size.sides[1]) + size.unit;
    return exactText(size.sides[0]) + "," + exactText(size.sides[1]) + ","
           + exactText(size.sides[2]) + size.unit;
}

} // namespace slicewise
