#pragma once

#include <map>
#include <string>

namespace slicewise::test {

// Each takes any bytes. It may refuse them with an Error, and must do nothing worse.
using FuzzTarget = void (*)(const std::string& bytes);
extern const std::map<std::string, FuzzTarget> fuzzTargets;

// False if they were refused.
bool feed(FuzzTarget target, const std::string& bytes);

} // namespace slicewise::test
