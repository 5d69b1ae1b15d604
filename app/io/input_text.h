#pragma once

#include "app/io/input.h"

namespace slicewise {

// Each reads the value of an option, and throws a UsageError that says how to write it.
IndexRange parseRange(const char* option, const std::string& text);
int parseIndex(const char* option, const std::string& text);
RawLayout parseRawLayout(const std::string& text);

// The words of a command line that opens this input.
std::vector<std::string> inputWords(const Input& input);

} // namespace slicewise
