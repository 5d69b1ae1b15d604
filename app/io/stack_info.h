#pragma once

#include "app/io/output_record.h"
#include "gpu/core/plane.h"

#include <array>
#include <string>
#include <vector>

namespace slicewise {

// One of several arrays, images or series in an input.
struct Choice {
    std::string name;
    std::string description;
};

// An array as its own tools list it, with a letter for each axis: y and x for rows and columns,
// s for a pixel's samples, and c, z and t.
struct ArrayAxes {
    std::vector<std::uint64_t> lengths;
    std::string letters = {};
    bool isGuess = false;
};

// Where a frame of a DICOM file belongs in its series.
struct FramePlace {
    std::optional<std::array<double, 3>> position;
    int step = 0; // Orders the slices of a file that states one position for them all.
    std::optional<std::array<double, 6>> directions = {}; // Of its rows, then its columns.
    std::array<double, 3> normal{0, 0, 1};
    double thickness = 0;
    bool isLocaliser = false;
    std::vector<double> channel = {}; // These two sort frames that share a position.
    std::vector<double> time = {};
};

struct SeriesPlace {
    std::string series;
    std::string title;
    std::string identifier; // A copy of the file has the same identifier.
    std::string refusal;    // Why the series cannot be read.
    int instance = 0;
    bool isCine = false;
    std::vector<FramePlace> frames;
};

// What shows that a file has been written to.
struct FileStamp {
    std::string path;
    std::uint64_t size = 0;
    std::int64_t changed = 0; // In nanoseconds.

    bool operator==(const FileStamp&) const = default;
};

// One resolution level of a multiscale stack.
struct LevelSize {
    int width = 0;
    int height = 0;
    int depth = 1;

    bool operator==(const LevelSize&) const = default;
};

struct StackInfo {
    std::string format;
    Shape shape; // Of the first plane.
    int planes = 0;
    Axes axes = {1, planes, 1};
    Calibration calibration = {};
    bool isRagged = false;             // Planes differ in size, though never in type or samples.
    bool isIrregular = false;          // Only PlaneSource::position() says where a plane belongs.
    bool isSerial = false;             // Reading is only quick in order, on one thread.
    bool isJoined = false;             // From files that are stacks of their own.
    bool showsInverted = false;        // Its lowest value is meant to look white.
    bool hasWeights = false;           // Its planes are means of different numbers of planes.
    int orientation = 1;               // How it is meant to be turned, as TIFF numbers it.
    std::optional<double> noData = {}; // The value that stands where nothing was measured.
    std::vector<std::string> warnings = {};    // What was left out or guessed.
    std::vector<std::string> missing = {};     // Those of the warnings that make it incomplete.
    std::vector<std::string> files = {};       // Those that it is made of.
    std::vector<std::string> linkedFiles = {}; // Those that its files take pixels from.
    std::vector<std::string> otherSeriesFiles = {};
    std::vector<FileStamp> stamps = {}; // As its files were when it was opened.
    std::vector<Choice> choices = {};
    std::string chosen = {};
    std::optional<ArrayAxes> array = {}; // Only where the user may name the axes.
    std::optional<SeriesPlace> place = {};
    std::optional<OutputRecord> record = {};
    std::optional<Place> sharedIn = {}; // Where another program has put it, if it is no file.
    std::optional<Axes> wholeAxes = {}; // Before the selection, unless the input is irregular.
    Metadata metadata = {};
    std::vector<LevelSize> levels = {}; // The finest first, or none if there is only one.
    bool isTiled = false;               // A box of a plane costs less than the whole plane.

    void noteMissing(const std::string& sentence)
    {
        warnings.push_back(sentence);
        missing.push_back(sentence);
    }
};

// "0.2 x 0.2 x 1.5 µm", or nothing if the size is not known.
std::string voxelText(const Calibration& calibration);

// The unit in which the window measures. A scan that states none is in millimetres.
std::string lengthUnitOf(const StackInfo& stack);

// The seconds from one frame to the next, in the unit that timeOfFrameText() uses.
std::string intervalText(double interval);

// "12.5 s" or "40 min", with the same unit and decimals for every frame, or nothing if its time is
// not known.
std::string timeOfFrameText(const StackInfo& stack, int frame);

// "(64, 64, 1) as zyx"
std::string describe(const ArrayAxes& array);

} // namespace slicewise
