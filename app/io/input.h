#pragma once

#include "app/io/plane_source.h"
#include "gpu/core/error.h"
#include "gpu/core/lengths.h"

namespace slicewise {

// A file without a header.
struct RawLayout {
    int width = 1;
    int height = 1;
    int planes = 1;
    PixelType type = PixelType::UInt8;
    std::uint64_t offset = 0;
    bool isBigEndian = false;

    bool operator==(const RawLayout&) const = default;
};

enum class JoinAxis { Z, T, C };

inline constexpr Names<JoinAxis, 3> joinAxisNames{{{
    {JoinAxis::Z, "z"},
    {JoinAxis::T, "t"},
    {JoinAxis::C, "c"},
}}};

// How files become planes.
struct ReadOptions {
    std::string variable;
    std::string axes;
    std::optional<RawLayout> raw;
    std::optional<JoinAxis> join;
    int level = 0; // Of resolution, counted from the finest.

    bool operator==(const ReadOptions&) const = default;
};

struct Input {
    Input(std::string path = "sample:phantom") : paths{std::move(path)} { }
    Input(const char* path) : paths{path} { }

    bool operator==(const Input&) const = default;

    // The path, or "a.tif and 3 more".
    std::string name() const;

    std::vector<std::string> paths; // A sample, a folder, or files.
    ReadOptions options;
    Selection selection;
    std::optional<VoxelSize> voxel; // It replaces the file's. A unit or depth that it lacks stays.
    std::optional<double> interval; // In seconds, in place of the file's times.
    std::string hyperstack;         // The axes that the planes count through, such as "tz5c3".
};

// The input holds several arrays, and none of them was named.
struct ChoiceNeeded : UsageError {
    ChoiceNeeded(const std::string& message, std::vector<Choice> all)
        : UsageError(message), choices(std::move(all))
    {
    }

    std::vector<Choice> choices;
};

// No format recognises the file. It may still be a raw file.
struct UnknownFormat : InputError {
    using InputError::InputError;
};

// A sound file that holds something else, such as a DICOM report.
struct NoPicture : InputError {
    using InputError::InputError;
};

// Files are recognised by their content. Throws InputError, or UsageError for options that do not
// fit the input.
SourcePointer openSource(const Input& input);

// Throws InputError if one of the files has been written to since its stamp was taken.
void requireUnchanged(const std::vector<FileStamp>& stamps);

// The file by which a folder is of some format. Empty if the path is no such folder.
std::string markInFolder(const std::string& path);

// The file's or folder's name without a format's ending: "cells" for "a/cells.ome.tif".
std::string stemOf(const std::string& path);

// Whether the path has the name of such a file.
bool isFolderMark(const std::string& path);

// The files and stores in a folder whose endings are those of a format, by the values of their
// names. Throws InputError.
std::vector<std::string> imagesInFolder(const std::string& folder);
// The folders in a folder that are no stores, in the same order.
std::vector<std::string> foldersInFolder(const std::string& folder);
// The path and those like it in its folder, in the same order: images, or else folders.
std::vector<std::string> neighboursOf(const std::string& path);

// "*.tif *.tiff *.png ...": the usual names of the files that can be read, for a dialog's filter.
std::string inputPatterns();

// One choice of the export dialog.
struct OutputFilter {
    std::string text;   // "NumPy array (*.npy)"
    std::string ending; // ".npy", or "/" for a folder.
    bool deflates = false;
};

std::vector<OutputFilter> outputFilters();

struct NamedOutput {
    std::string path;
    bool deflates = false;
};

// The output for a name that was typed under a filter. An output's ending in the name overrules the
// filter, but the filter for a folder gives way only to a single file of the same format.
NamedOutput nameOutput(std::string typed, const OutputFilter& filter);

} // namespace slicewise
