#pragma once

#include <string>

namespace slicewise {

enum class ReportKind { Comparison, Table, Trace, Page, Screenshot, Watch };

// What marks a PNG as a picture of the window, under the key "Software".
inline constexpr const char* screenshotMark = "slicewise window";

// Whether a report may take this path without being forced: only a writable report of the same
// kind is there.
bool holdsEarlierReport(const std::string& path, ReportKind kind);

} // namespace slicewise
