#pragma once

#include "app/io/corrections.h"

namespace slicewise {

// In an output's path it stands for each input's name, without the folder and the ending.
inline constexpr std::string_view namePlaceholder = "{name}";

bool namesEachOutput(const std::string& pattern);

struct BatchItem {
    Input input;
    std::string output;
    std::shared_ptr<const Corrections> corrections = {};
};

// An item for each of the paths, with the options that they share. A path that is an earlier output
// of another is left out. Throws UsageError if two would get one name, or one would replace an
// input.
std::vector<BatchItem> planBatch(const Input& inputs, const std::string& pattern);

// What the output at the path says about itself. Nothing unless it opens, and is complete.
std::optional<OutputRecord> recordOfOutput(const std::string& path);

} // namespace slicewise
