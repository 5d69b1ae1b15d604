#pragma once

#include "app/io/file_sets/folder.h"

namespace slicewise {

// One series among these DICOM files, arranged by the places of its frames.
NewSource joinDicomSeries(const std::string& name, std::vector<Member> members,
                          const ReadOptions& options, const Helpers& helpers);

} // namespace slicewise
