#pragma once

#include "app/io/stack_info.h"

#include <string_view>

namespace slicewise {

// What Analyze > Calibrate has fitted.
struct ValueCalibration {
    int function = 0;
    std::array<double, 5> coefficients{};
    bool clipsAtZero = false;
};

// What ImageJ keeps in a TIFF's first description. A voxel's width and height are in its tags.
struct ImageJDescription {
    int images = 1;
    Axes axes;
    Calibration calibration;
    double yUnit = 1; // In the calibration's unit, which is that of x. 0 if it is not known.
    std::optional<ValueCalibration> values = {};
    std::string order = "tzc"; // Of the pages, the slowest first.
};

// Nothing if the text is not ImageJ's.
std::optional<ImageJDescription> parseImageJ(std::string_view text);

std::string imageJText(const Axes& axes, const Calibration& calibration, bool isComposite);

} // namespace slicewise
