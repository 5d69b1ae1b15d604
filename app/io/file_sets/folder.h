#pragma once

#include "app/formats/open_file.h"
#include "app/io/file_sets/file_names.h"
#include "app/io/input_file.h"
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
    std::vector<Shape> shapes;       // Of each plane, if the file is ragged.
    std::vector<Position> positions; // Of each plane, if the file is irregular.
};

// Each member's planes in turn, along Z. Types and samples widen to what holds them all.
NewSource concatenate(const std::string& name, std::vector<Member> members);

// Each member follows the last along the axis. The default is Z, or time if they have frames.
NewSource joinMembers(const std::string& name, std::vector<Member> members,
                      std::optional<JoinAxis> axis);

// Each member's planes keep their own positions, within the cell of a grid that it is given.
NewSource joinInGrid(const std::string& name, std::vector<Member> members,
                     const std::vector<Position>& cells);

// One stack of the files that the user has named. The name is what messages call them.
NewSource openFiles(const std::string& name, const std::vector<std::string>& paths,
                    const ReadOptions& options, const Helpers& helpers);

// One stack of a folder's files.
NewSource openFolder(const std::string& path, const ReadOptions& options, const Helpers& helpers);

} // namespace slicewise
