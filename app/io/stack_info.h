#pragma once

#include "gpu/core/plane.h"

#include <array>
#include <string>
#include <vector>

namespace slicewise {

struct Position {
    int c = 0;
    int z = 0;
    int t = 0;
};

// Plane c + C * (z + Z * t).
struct Axes {
    int c = 1;
    int z = 1;
    int t = 1;

    bool operator==(const Axes&) const = default;
    double product() const { return double(c) * z * t; }
    Position positionOf(int plane) const { return {plane % c, plane / c % z, plane / c / z}; }
    int planeAt(const Position& at) const { return at.c + c * (at.z + z * at.t); }
};

// Whatever is not known is 0.
struct Calibration {
    double x = 0; // The size of a voxel.
    double y = 0;
    double z = 0;
    std::string unit = {};
    double seconds = 0; // From one frame to the next.

    bool operator==(const Calibration&) const = default;
    bool hasSize() const { return x > 0 || y > 0 || z > 0; }
};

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

// What sorts the files of a DICOM series.
struct SeriesPlace {
    std::string series;
    std::string title;
    int instance = 0;
    std::optional<std::array<double, 3>> position;
    std::array<double, 3> normal{0, 0, 1};
};

struct StackInfo {
    std::string format;
    Shape shape; // Of the first plane.
    int planes = 0;
    Axes axes = {1, planes, 1};
    Calibration calibration = {};
    bool isRagged = false;      // Planes differ in size, though never in type or samples.
    bool isIrregular = false;   // Only PlaneSource::position() says where a plane belongs.
    bool isSerial = false;      // Reading is only quick in order, on one thread.
    bool isJoined = false;      // From files that are stacks of their own.
    bool showsInverted = false; // Its lowest value is meant to look white.
    std::vector<std::string> warnings = {}; // What was left out or guessed.
    std::vector<std::string> files = {};    // Those that it is made of.
    // Those that its files point to. In a folder they remain stacks of their own.
    std::vector<std::string> linkedFiles = {};
    std::vector<Choice> choices = {};
    std::string chosen = {};
    std::optional<ArrayAxes> array = {}; // Only where the user may name the axes.
    std::optional<SeriesPlace> place = {};
};

// "0.2 x 0.2 x 1.5 µm", or nothing if the size is not known.
std::string voxelText(const Calibration& calibration);

// "(64, 64, 1) as zyx"
std::string describe(const ArrayAxes& array);

} // namespace slicewise
