#pragma once

#include "app/io/output_file.h"
#include "gpu/trace/watch_report.h"

namespace slicewise {

// A file for a watch. It is opened first, so that a bad name fails before the program runs.
class WatchFile {
public:
    // Unless it is forced, the file replaces only an earlier watch.
    WatchFile(const std::string& path, bool isForced);
    void save(const watch::WatchReport& report);

private:
    OutputFile m_file;
};

} // namespace slicewise
