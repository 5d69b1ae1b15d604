#pragma once

// One process's records as gzipped lines of JSON, so that a run on a GPU can be replayed anywhere.

#include "gpu/trace/process_log.h"

#include <variant>

namespace slicewise::test {

struct RecordedTrace {
    using Record = std::variant<watch::Call, watch::Work, watch::Arrival>;

    std::string device;
    std::vector<watch::Origin> origins;
    std::vector<Record> records;

    static RecordedTrace read(const std::string& path);
    void write(const std::string& path) const;

    watch::ProcessSummary replay() const;
};

} // namespace slicewise::test
