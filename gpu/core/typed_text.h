#pragma once

// Values as people type or paste them. The numbers in files go through parseNumber, which is
// strict.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace slicewise {

// Trimmed, and with plain characters for the minus, times sign and spaces of word processors.
std::string plainText(std::string_view typed);

// A per cent sign is refused where it could be taken for a share of the data's range.
enum class Percent { IsHundredth, Refused };

// A finite number, such as 0.5, 0,5, 50% or 1/2. Throws UsageError for one like 1,000, which means
// different things in different countries.
std::optional<double> typedNumber(std::string_view typed, Percent percent = Percent::IsHundredth);

// A whole number from least to most, such as 12 or 1e3. Throws UsageError for 1,000 and 1.000.
std::optional<std::int64_t> typedWhole(std::string_view typed, std::int64_t least,
                                       std::int64_t most);

// The lengths in a size such as 16x16 or 16 × 16 × 3. Empty unless each is from 1 to most.
std::vector<int> typedSides(std::string_view typed, int most);

} // namespace slicewise
