#pragma once

#include "app/io/axes.h"
#include "gpu/core/modes.h"

#include <vector>

namespace slicewise {

// Where in its stack a part was cut, and what was done to it.
struct PartRecord {
    std::string job; // The parts of one input and one recipe share it.
    Axes whole;
    Selection cut;
    Calibration calibration = {}; // As the result of the whole stack would have it.
    int levels = 1;               // Of a pyramid: how many planes each gives.
    Reduction reduction = Reduction::None;
    Along along = Along::Both;
    bool fitsFloat32 = false; // As the reduction of the whole stack does.
};

// What an output says about itself, for when it is read again. It names no file.
struct OutputRecord {
    std::string source = {}; // The fingerprint of the input's first file.
    int samples = 1;         // A TIFF may hold them as channels.
    std::optional<PartRecord> part = {};
};

inline constexpr int tiffRecordTag = 37395; // ImageHistory
inline constexpr const char* pngRecordKey = "slicewise-record";

// One line of JSON.
std::string recordText(const OutputRecord& record);

// Nothing if the text is no record.
std::optional<OutputRecord> parseRecord(std::string_view text);

// Of the file's name and size, so that a copy on another machine has the same.
std::string fingerprintOfFile(const std::string& path);
std::string fingerprintOf(const std::string& text);

} // namespace slicewise
