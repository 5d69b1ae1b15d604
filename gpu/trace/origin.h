#pragma once

#include <string>
#include <vector>

namespace slicewise::watch {

struct Place {
    std::string file; // Empty without debug information.
    int line = 0;
    std::string function;

    auto operator<=>(const Place&) const = default;
};

// Where in the user's own code a site lies.
struct Origin {
    std::string api;                // As in cuMemAlloc.
    std::string kernel;             // Empty unless it launches one.
    std::vector<Place> places = {}; // The innermost first.
    std::string address = {};       // It tells calls apart where there are no lines.
    std::string library = {};       // The function of CUDA or its libraries that was called there.
    bool isPython = false;
    bool isPool = false; // A framework's pool has made the call, to grow.
};

} // namespace slicewise::watch
