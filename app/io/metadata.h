#pragma once

#include "app/io/axes.h"
#include "gpu/core/geometry.h"

#include <cstdint>
#include <vector>

namespace slicewise {

struct Channel {
    std::string name = {};
    std::optional<std::uint32_t> colour = {}; // As 0xRRGGBB.

    bool operator==(const Channel&) const = default;
};

// From the indices of a voxel to the place of its centre.
struct Affine {
    using Vector = Geometry::Vector;

    std::array<Vector, 3> sides{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; // A step along x, y and z.
    Vector origin = {};

    bool operator==(const Affine&) const = default;
    Vector operator()(const Vector& index) const;
    double sideLength(int axis) const;
    // Whether it is finite, and its sides span a volume.
    bool isSound() const;
};

// What a stack states about itself beside the size of its voxels.
struct Metadata {
    std::vector<Channel> channels = {}; // One for each, or none.
    std::optional<Affine> affine = {};  // To RAS millimetres.
    int space = 1;                      // What that leads to, by NIfTI's codes. 1 is the scanner.
    Affine::Vector origin = {};         // The first voxel's centre, in the calibration's unit.
    std::vector<double> times = {};     // In seconds, one for each frame, or none.
    // The values that are meant to be black and white. No output keeps them.
    std::optional<std::array<double, 2>> window = {};

    bool operator==(const Metadata&) const = default;

    // Of a stack whose indices the map turns into those of this one, which has that calibration.
    Metadata mapped(const Affine& toOwnIndex, const Calibration& calibration) const;
    // Of the box of planes that starts there.
    Metadata cut(const Position& first, const Axes& lengths, const Calibration& calibration) const;
    // Drops whatever cannot be about a stack of these axes.
    void fitTo(const Axes& axes);

    Channel channel(int index) const;
    bool hasColours() const;
    // The stated colour, or else one that tells it from the others.
    std::uint32_t colourOf(int index, int channelCount) const;
    // The same for channels that are shown together, which must not all look alike or be black.
    std::uint32_t tintOf(int index, int channelCount) const;
};

// The sides of the patient towards which x, y and z run, such as "LPS".
std::string facingOf(const Affine& affine);

// Whether a result's axes still run as those of an input whose geometry had the default directions.
bool keepsSides(const Geometry& result);

// "#FF8000"
std::string colourText(std::uint32_t colour);
// Six hexadecimal digits, with or without #.
std::optional<std::uint32_t> parseColour(const std::string& text);

// The time from one frame to the next, or 0 unless that is even.
double intervalOf(const std::vector<double>& times);

} // namespace slicewise
