#pragma once

#include "app/io/file_sets/folder.h"

namespace slicewise {

// Files that belong together.
struct FileSeries {
    enum class Kind {
        Data,
        Derived, // By its name or format, a projection or a preview.
        Result,  // By its record, made from another file of the folder.
    };

    std::vector<Member> members;
    Kind kind = Kind::Data;

    std::string description() const;
};

std::vector<FileSeries> sortIntoFileSeries(std::vector<Member> members);

// Makes a series of each stage position that the names spell.
std::vector<FileSeries> splitByPosition(std::vector<FileSeries> all);

// Nothing unless one of them is plainly the data.
std::optional<std::size_t> plainData(const std::vector<FileSeries>& all);

} // namespace slicewise
