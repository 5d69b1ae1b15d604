#pragma once

#include "app/formats/tiff/imagej_description.h"
#include "app/formats/tiff/tiff_tags.h"
#include "app/io/plane_source.h"

#include <QRegularExpression>

namespace slicewise {

// What a microscope's own tags say about its pages.
struct Acquisition {
    // Of the pages, the slowest first, with p for positions. The first may have the length 0, and
    // then takes as many pages as there are.
    ArrayAxes pages = {};
    int planesInFirstPage = 1;
    int slicesKept = 0; // If not 0: the slices after these show only the scanner's way back.
    Calibration calibration = {};
};

// Nothing for a TIFF of no such program. Fails for one whose convention is not supported.
std::optional<Acquisition> acquisitionOf(const TiffTags& tags);

bool isWholeSlide(const TiffTags& tags);

// The size that the file states for its pixels, in its own tags or those of the resolution.
Calibration pixelSizeOf(const TiffTags& tags, const std::optional<ImageJDescription>& imageJ);

std::optional<double> noDataOf(const TiffTags& tags);

// Applies ImageJ's calibration function, MD Gel's scale, or GDAL's scales and offsets.
NewSource withTrueValues(NewSource source, const TiffTags& tags,
                         const std::optional<ImageJDescription>& imageJ);

// The pattern's first group, with ^ and $ at each line.
inline QString capturedBy(const QString& pattern, const QString& text)
{
    return QRegularExpression(pattern, QRegularExpression::MultilineOption).match(text).captured(1);
}

} // namespace slicewise
