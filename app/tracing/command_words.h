#pragma once

#include "app/tracing/program.h"

namespace slicewise::watch {

// Reads a line as a shell would, with quotes, ~, wildcards, and NAME=VALUE in front, but runs
// nothing for it. Throws UsageError.
Launch launchFrom(const std::string& line);

// The command without the variables that it gives to env or a shell, for a report that others may
// read.
std::vector<std::string> withoutVariables(std::vector<std::string> command);

} // namespace slicewise::watch
