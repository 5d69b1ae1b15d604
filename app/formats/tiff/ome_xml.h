#pragma once

#include "app/io/stack_info.h"

#include <map>

namespace slicewise {

// A run of pages of one file.
struct OmeRun {
    std::optional<int> firstPage;
    std::optional<int> planes;
    Position first;
    std::string fileName;
    std::string uuid;
};

struct OmeImage {
    std::string name;
    int width = 0;
    int height = 0;
    Axes axes;         // The samples of one pixel count as one channel.
    std::string order; // Of C, Z and T, from the fastest.
    Calibration calibration;
    std::vector<OmeRun> runs;
    std::vector<Channel> channels;
    std::map<int, double> times; // Of each frame's first plane, in seconds.
};

struct OmeDocument {
    std::string uuid;
    std::string metadataFile; // Where the rest is, if not here.
    std::vector<OmeImage> images;
};

bool looksLikeOme(std::string_view text);

// Nothing if the XML is damaged.
std::optional<OmeDocument> parseOme(const std::string& xml);

} // namespace slicewise
