#pragma once

#include "app/io/input.h"

namespace slicewise {

// These throw a UsageError that says how to write the value.
void setInputOption(Input& input, const std::string& option, const std::string& text);
int parseIndex(const std::string& option, const std::string& text);

// Those that are set, each with its value.
std::vector<std::pair<std::string, std::string>> inputOptionsOf(const Input& input);

} // namespace slicewise
