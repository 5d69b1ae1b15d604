#pragma once

#include "app/cli/arguments.h"

namespace slicewise {

// Each returns the exit status, or throws an Error.
int runInfo(const Arguments& arguments);
int runProcess(const Arguments& arguments);
int runCompare(const Arguments& arguments);
int runCode(const Arguments& arguments);
int runSteps(const Arguments& arguments);
int runDoctor(const Arguments& arguments);

// How much of a stack a race with this time budget reads.
std::size_t mostBytesToRace(Seconds budget);

// Throws an InputError that says so if one of the files is a workspace or a comparison.
void refuseSavedFiles(const Input& input);

} // namespace slicewise
