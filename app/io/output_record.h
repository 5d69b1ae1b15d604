#pragma once

#include "app/io/metadata.h"
#include "gpu/core/modes.h"

#include <vector>

namespace slicewise {

// Part K of N, as --part names it.
struct PartNumber {
    static constexpr int most = 100'000;

    int index = 0;
    int count = 1;

    bool operator==(const PartNumber&) const = default;
};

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
    // Only a part that --part has cut has these. Joining such parts completes their reduction.
    std::optional<PartNumber> number = {};
    Metadata metadata = {}; // Of the whole result.
};

// What the stack was as it was written, for all that its format cannot hold.
struct StackRecord {
    std::array<int, 3> size = {}; // Width, height and planes, which show a later change.
    Calibration calibration = {};
    Metadata metadata = {};
    int orientation = 1;
    bool showsInverted = false;
    std::optional<double> noData = {};
};

// What an output says about itself, for when it is read again. It names no file.
struct OutputRecord {
    std::string source = {}; // The fingerprint of the input's first file.
    int samples = 1;         // A TIFF or a Zarr store may hold them as channels.
    std::optional<PartRecord> part = {};
    std::string version = {};
    std::string recipe = {};
    std::optional<StackRecord> stack = {};
    // In one of many outputs, or a store of parts: a fingerprint of all that it was made of.
    std::string job = {};
    int parts = 0; // How many have written the store.
};

inline constexpr int tiffRecordTag = 37395; // ImageHistory
inline constexpr const char* pngRecordKey = "slicewise-record";

// One line of JSON, in ASCII. To stay within mostBytes it leaves out the metadata and the recipe.
std::string recordText(OutputRecord record, std::size_t mostBytes = SIZE_MAX);

// Nothing if the text is no record.
std::optional<OutputRecord> parseRecord(std::string_view text);

// Of the file's name and size, so that a copy on another machine has the same.
std::string fingerprintOfFile(const std::string& path);
std::string fingerprintOf(const std::string& text);

} // namespace slicewise
