#pragma once

#include "app/tracing/program.h"
#include "gpu/trace/watch_report.h"

#include <functional>

namespace slicewise::watch {

// Six pairs are the fewest that give a 95% interval. A long program gets three.
inline constexpr int mostPairs = 6;
int pairsFor(double secondsOfOneRun);

// Runs the program in pairs, as it is and with freed blocks reused, with no input and no observer.
// goesOn() is called every few milliseconds with the run's number and its target for signals.
// Nothing comes back if it returns false. Throws an Error if a run cannot be timed.
std::optional<Tried> tryReuse(const Launch& launch, int pairs, int usualStatus,
                              const std::function<bool(int run, pid_t target)>& goesOn);

} // namespace slicewise::watch
