#pragma once

#include <string>
#include <vector>

namespace slicewise {

struct NameNumber {
    std::string word; // The letters before the number, in lower case: "z" for "img_Z-001".
    double value = 0;
    std::size_t at = 0; // Where its text lies in the path.
    std::size_t length = 0;
};

// A path, taken apart at its numbers.
struct FileName {
    std::string path;
    std::string ending = {};  // In lower case, and the same for ".tif" and ".tiff".
    std::string pattern = {}; // In lower case, without the ending, and with # for each number.
    std::vector<NameNumber> numbers = {};

    std::string stem() const; // In lower case, without the folder and the ending.
};

// Whether a hyphen is a sign, and a dot a decimal point, depends on all the names together.
std::vector<FileName> parseNames(const std::vector<std::string>& paths);

// Numbers go by their values, so "2.tif" comes before "10.tif". Capitals do not matter.
void sortByValue(std::vector<FileName>& names);

// Whether the paths are in an order that a shell gives, in some locale.
bool isSortedAsText(const std::vector<std::string>& paths);

} // namespace slicewise
