#pragma once

#include "gpu/trace/watch_report.h"

namespace slicewise::watch {

// For a terminal.
std::string reportText(const WatchReport& report);

// "/home/me/loop.cu:42 in main"
std::string placeText(const Place& place);

// "10,000 calls, 40.0 GB"
std::string amountText(const Finding& finding);

// The words with the quotes that a shell needs.
std::string commandText(const std::vector<std::string>& command);

} // namespace slicewise::watch
