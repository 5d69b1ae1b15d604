#pragma once

#include "app/io/input.h"

namespace slicewise {

class HelperPool;
using Helpers = std::shared_ptr<HelperPool>;

// Opens the file by the format that recognises it. Throws UnknownFormat if none does.
NewSource openFile(const std::string& path, const ReadOptions& options, const Helpers& helpers);

// As openFile(), but a DICOM file's frames stay as they are stored, for its series to arrange.
NewSource openFileAsStored(const std::string& path, const ReadOptions& options,
                           const Helpers& helpers);

} // namespace slicewise
