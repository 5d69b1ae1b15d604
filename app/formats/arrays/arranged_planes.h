#pragma once

#include "app/formats/format.h"

namespace slicewise {

// Gives the source's planes the axes that the letters name. Apart from y and x, the axes count
// through its planes and their samples, the last fastest. The letter p stands for series, of which
// one is taken. If the axes promise more than there is, the stack is noted as incomplete.
NewSource arrangePlanes(SourcePointer source, const ArrayAxes& axes, const std::string& path,
                        int series = 0);

// Makes samples again of the channels that slicewise wrote them as, where a format has no colour.
NewSource withRecordedSamples(const NewSource& source, const std::string& path);

// Time, slices, channels, rows, columns and samples, without those of length 1.
ArrayAxes arrayOf(const StackInfo& stack);

// Arranges the source, whose axes are these, by the letters of --axes if there are any.
NewSource withUsersAxes(NewSource source, const ArrayAxes& own, const ReadOptions& options,
                        const std::string& path);

} // namespace slicewise
