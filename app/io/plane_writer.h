#pragma once

#include "gpu/core/sink.h"

namespace slicewise {

struct OutputRequest {
    std::string path;
    bool replaces = false;
    Shape shape;
    int planes = 0;
};

// Takes the planes in order. Until commit() there is no file, and an existing one is unharmed.
class PlaneWriter : public HostSink {
public:
    virtual void commit() = 0;
};

using WriterOpener = std::unique_ptr<PlaneWriter> (*)(const OutputRequest& request);

// By the ending of the name. Throws UsageError if no format has that ending.
WriterOpener writerFor(const std::string& path);

std::unique_ptr<PlaneWriter> openNpyWriter(const OutputRequest& request);
std::unique_ptr<PlaneWriter> openTiffWriter(const OutputRequest& request);

} // namespace slicewise
