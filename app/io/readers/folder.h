#pragma once

#include "app/io/readers/formats.h"

namespace slicewise {

// One file of a folder, which is not kept open.
struct Member {
    std::string path;
    StackInfo info;
    std::vector<Shape> shapes; // Of each plane, if they differ.
};

// The planes of each in turn. Types and samples widen to what holds them all.
NewSource joinMembers(const std::string& name, std::vector<Member> members,
                      const ReadOptions& options, const Helpers& helpers);

// One series among these DICOM files, sorted by position.
NewSource joinDicomSeries(const std::string& name, std::vector<Member> members, ReadOptions options,
                          const Helpers& helpers);

} // namespace slicewise
