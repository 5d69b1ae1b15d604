#pragma once

#include "app/io/input.h"

namespace slicewise {

// These throw a UsageError that says how to write the value.
void setInputOption(Input& input, const std::string& option, const std::string& text);
int parseIndex(const std::string& option, const std::string& text);

// Whether the path names a built-in sample, and so no file.
bool isSample(std::string_view path);

// The name of a sample in lower case, however it was typed. Any other path stays as it is.
std::string typedInput(const std::string& typed);

// Those that are set, each with its value.
std::vector<std::pair<std::string, std::string>> inputOptionsOf(const Input& input);

} // namespace slicewise
