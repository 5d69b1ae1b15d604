#pragma once

#include "app/io/file_sets/folder.h"

namespace slicewise {

bool isPart(const Member& member);

// A part that is opened alone has the axes of its record, which its format may not hold.
NewSource withRecordedAxes(const NewSource& source);

// Puts the parts of one job back where they were cut from, and notes any gap. Null unless they are
// all such parts, or if the axis that the user names is not the one that they were cut along.
NewSource joinParts(const std::string& name, std::vector<Member>& members,
                    std::optional<JoinAxis> axis);

// Why files that include parts are no whole, or nothing if they may well be one.
std::string mixOfParts(const std::string& name, const std::vector<Member>& members,
                       std::optional<JoinAxis> axis);

} // namespace slicewise
