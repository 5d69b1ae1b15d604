#pragma once

#include "gpu/trace/process_log.h"
#include "gpu/trace/watch_report.h"

namespace slicewise::watch {

// What the plots show of one process. A span's label is the number of its site.
ProcessReport reportOn(const ProcessSummary& process);

} // namespace slicewise::watch
