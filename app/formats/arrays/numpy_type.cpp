#include "app/formats/arrays/numpy_type.h"

#include "gpu/core/number_text.h"

#include <fmt/core.h>

#include <bit>

namespace slicewise {

StoredType numpyTypeNamed(std::string_view text, const InputFile& file)
{
    if (text.starts_with('['))
        file.fail("it holds records, not plain numbers");
    const bool isBigEndian = text.starts_with('>');
    if (text.find_first_of("<>|=") == 0)
        text.remove_prefix(1);
    if (text.starts_with('c'))
        file.fail("it holds complex numbers");
    if (text.starts_with('O'))
        file.fail("it holds Python objects, not plain numbers");

    using enum StoredType::Kind;
    if (text.find_first_of("buif") == 0) {
        const int bytes = parseNumber<std::uint8_t>(text.substr(1)).value_or(0);
        const StoredType type{text[0] == 'f'   ? Float
                              : text[0] == 'i' ? Signed
                                               : Unsigned,
                              8 * bytes, isBigEndian && bytes > 1};
        if (type.pixelType() && std::has_single_bit(unsigned(bytes))) // Only TIFF has odd sizes.
            return type;
    }
    file.fail(fmt::format("its type, {}, is not a number of up to 64 bits", text));
}

std::string numpyNameOf(PixelType type)
{
    const StoredType stored = storedTypeOf(type);
    return fmt::format("{}{}{}", stored.bits == 8 ? '|' : '<', "uif"[static_cast<int>(stored.kind)],
                       stored.bits / 8);
}

} // namespace slicewise
