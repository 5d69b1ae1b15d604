#pragma once

#include <map>
#include <string>

namespace slicewise {

// CUDA that is compiled while the program runs. Generated code may include the device headers.
struct RuntimeSource {
    std::string text;

    // The rest is only for code that the user has written.
    std::string usersKernel = {};
    std::string fileName = "slicewise.cu";
    std::string prelude = {}; // It is read first, and has no line numbers of the file's.
    std::map<std::string, std::string> headers =
        {}; // By the name under which the text includes them.

    auto operator<=>(const RuntimeSource&) const = default;
};

} // namespace slicewise
