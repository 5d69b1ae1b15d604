#pragma once

#include "app/cli/arguments.h"

namespace slicewise {

// Each returns the exit status, or throws an Error.
int runInfo(const Arguments& arguments);
int runProcess(const Arguments& arguments);
int runCompare(const Arguments& arguments);
int runSteps(const Arguments& arguments);
int runDoctor(const Arguments& arguments);

// Throws an InputError that says so if one of the files is a workspace or a comparison.
void refuseSavedFiles(const Input& input);

} // namespace slicewise
