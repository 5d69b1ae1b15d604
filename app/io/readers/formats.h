#pragma once

#include "app/io/input_file.h"
#include "app/io/plane_source.h"

#include <string_view>

namespace slicewise {

// Each returns null if the file's first bytes are not of its format, and throws InputError if they
// are but the file is broken.
using FormatOpener = SourcePointer (*)(const std::shared_ptr<const InputFile>& file,
                                       std::string_view start);

SourcePointer openTiff(const std::shared_ptr<const InputFile>& file, std::string_view start);
SourcePointer openNpy(const std::shared_ptr<const InputFile>& file, std::string_view start);
SourcePointer openPicture(const std::shared_ptr<const InputFile>& file, std::string_view start);

// The name is what follows "sample:".
SourcePointer openSample(std::string_view name);

} // namespace slicewise
