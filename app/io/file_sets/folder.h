#pragma once

#include "app/formats/format.h"
#include "app/io/file_sets/file_names.h"
#include "app/io/selection.h"

namespace slicewise {

// One file of a set, which is not kept open.
struct Member {
    Member(FileName fileName, std::function<NewSource()> opener);

    Position position(int plane) const
    {
        return positions.empty() ? info.axes.positionOf(plane) : positions[plane];
    }

    FileName name;
    std::function<NewSource()> open;
    StackInfo info;
    std::vector<Shape> shapes;       // Of each plane, if it is ragged.
    std::vector<Position> positions; // Of each plane, if it is irregular.
};

// The planes of each in turn, along Z. Types and samples widen to what holds them all.
NewSource concatenate(const std::string& name, std::vector<Member> members);

// Each follows the last along that axis. Without one it is Z, or time if they have frames.
NewSource joinMembers(const std::string& name, std::vector<Member> members,
                      std::optional<JoinAxis> axis);

// Each member's planes keep their own positions, within the cell of a grid that it is given.
NewSource joinInGrid(const std::string& name, std::vector<Member> members,
                     const std::vector<Position>& cells);

// One series among these DICOM files, arranged by the places of its frames.
NewSource joinDicomSeries(const std::string& name, std::vector<Member> members,
                          const ReadOptions& options, const Helpers& helpers);

} // namespace slicewise
