#pragma once

#include "app/cli/arguments.h"
#include "app/stream/export_plan.h"
#include "app/tracing/watch_session.h"

namespace slicewise {

// Each returns the exit status, or throws an Error.
int runInfo(const Arguments& arguments);
int runProcess(const Arguments& arguments);
int runBatch(const Arguments& arguments);
int runCompare(const Arguments& arguments);
int runCode(const Arguments& arguments);
int runSteps(const Arguments& arguments);
int runDoctor(const Arguments& arguments);

// The function opens the window on a session, and returns when that closes.
using ShowSession = std::function<void(const std::shared_ptr<watch::Session>&)>;
int runWatch(const Arguments& arguments, const ShowSession& showInWindow);

// How much of a stack a race with this time budget reads.
std::size_t mostBytesToRace(Seconds budget);

// Throws an InputError that says so if one of the files is a workspace or a comparison.
void refuseSavedFiles(const Input& input);

// What the two kinds of process share.
Destination destinationOf(const Arguments& arguments);
bool sparesCuda(const Arguments& arguments, const Recipe& recipe);

} // namespace slicewise
