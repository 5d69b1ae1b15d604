#pragma once

#include "app/formats/arrays/array_source.h"
#include "app/formats/format.h"

namespace slicewise {

enum class Convention {
    NumPy,  // Planes, rows, columns, and RGB if the last axis is 3 long.
    Matlab, // Rows, columns, planes.
};

// The same lengths with the letters that the user has given. Throws UsageError.
ArrayAxes usersAxes(const ArrayAxes& own, const std::string& given, const std::string& path);

// The user's letters, else valid ones from the file, else a guess. Throws UsageError.
ArrayAxes nameAxes(const Extents& lengths, Convention convention, const Opening& opening,
                   const std::string& fromFile = {});

// Records the axes, and warns of a guess that could well be wrong.
NewSource withAxes(NewSource source, const ArrayAxes& axes, const Opening& opening);

// An array in a file that holds several.
struct ListedArray {
    std::string name;
    Extents lengths;
    std::string type;
    std::string refusal = {}; // Why it cannot be read.
};

// The one that the user names, or the only picture among them. It fills in the choices.
std::size_t chooseArray(const std::vector<ListedArray>& arrays, const Opening& opening,
                        std::vector<Choice>& choices);

} // namespace slicewise
