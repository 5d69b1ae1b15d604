#pragma once

#include "app/formats/format.h"
#include "app/formats/open_file.h"

namespace slicewise {

// The task of the helpers that openIsolated() asks.
inline constexpr const char* readingTask = "read";

// Runs the format's reader, and all reading of planes, in helper processes.
NewSource openIsolated(const Format& format, const Opening& opening, const Helpers& helpers);

// The helper's side of openIsolated().
std::string answerReadRequest(const std::string& request);

} // namespace slicewise
