#pragma once

#include "gpu/trace/findings.h"

namespace slicewise::watch {

// Fills in the report's figures, findings, verdict and notes. It must already have what only the
// watcher knows: the exit status, the time, the problem and the lost records.
void conclude(WatchReport& report, std::vector<ProcessSummary> processes, const LinkRates& link);

// "1.43 s to 1.75 s"
std::string savingText(const Finding& finding);

// What the runs with reused blocks have shown, in a few sentences.
std::string triedText(const Tried& tried);

} // namespace slicewise::watch
