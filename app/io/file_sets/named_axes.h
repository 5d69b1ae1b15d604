#pragma once

#include "app/io/file_sets/folder.h"

namespace slicewise {

// A letter for each number in the names: c, z or t, p for one that tells series apart, and a
// space for one that says nothing. Empty unless the names share a pattern that spells an axis.
std::string spelledAxes(const std::vector<Member>& members);

// Those numbers of the name that have this letter.
std::vector<double> numbersAlong(char letter, const FileName& name, const std::string& letters);

// Along each axis, the files go by value if they are sorted, and otherwise in their order.
NewSource joinByNames(const std::string& name, std::vector<Member> members,
                      const std::string& letters, bool areSorted);

// The first few files that evenly numbered names skip, and that do not exist.
std::vector<std::string> skippedFiles(const std::vector<Member>& members);

} // namespace slicewise
