#pragma once

#include "app/io/stack_info.h"

#include <memory>

namespace slicewise {

// The outputs that planning an export tells apart. A writer needs no value of its own.
enum class OutputFormat { Tiff, Npy, Mat, Png, PngFolder, Other };

struct OutputRequest {
    std::string path;
    bool replaces = false;
    StackInfo stack;
    std::uint64_t pixelBytes = stack.shape.bytes() * stack.planes;
    bool deflates = false;
    std::vector<FileStamp> inputs = {}; // Nothing is committed if one of these has changed.
    bool changesType = false;           // The planes come in another type than the stack's.
};

// Takes the planes in order. Until commit() there is no output, and an existing one is unharmed.
class PlaneWriter {
public:
    virtual ~PlaneWriter() = default;
    // The planes are on the host, without gaps.
    virtual void write(const Batch& planes) = 0;
    virtual void commit() = 0;
};

// Goes by the ending, and a name without one is a folder. Throws UsageError for an unknown ending.
OutputFormat outputFormatOf(const std::string& path);

// A compressed output's planned size is only an upper limit.
bool isCompressed(const OutputRequest& request);

// A sentence for each thing that the format, or its usual reader, makes of the stack.
std::vector<std::string> notesOnFormat(const OutputRequest& request);

// Throws UsageError if the format cannot hold the stack, and OutputError if the disk cannot.
std::unique_ptr<PlaneWriter> openWriter(const OutputRequest& request);

} // namespace slicewise
