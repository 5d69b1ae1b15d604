#pragma once

#include <string>

namespace slicewise {

enum class Outcome { Passed, Failed, Skipped };

// The result of one check of the machine. The detail of a failure says how to mend it.
struct Finding {
    std::string name;
    Outcome outcome = Outcome::Skipped;
    std::string detail;
};

} // namespace slicewise
