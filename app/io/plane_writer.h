#pragma once

#include "app/io/stack_info.h"

#include <memory>

namespace slicewise {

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

// One kind of output.
struct Writer {
    std::string title;                // Names it in the export dialog, which omits it if empty.
    std::vector<std::string> endings; // In lower case, the usual one first. A folder has none.
    std::string onlyFor = {};         // Completes "in .png for", if it is not for any stack.
    bool canDeflate = false;          // --compress applies.
    bool alwaysCompresses = false;
    bool holdsRaggedStacks = false;
    bool keepsChannelsApart = false;
    bool isForImageJ = false; // Its types are chosen so that ImageJ opens it.
    bool isBareArray = false; // Other programs see a record in it, and some refuse that.
    // Throws UsageError if the output cannot hold the stack.
    std::unique_ptr<PlaneWriter> (*open)(const OutputRequest&) = nullptr;
    // A sentence on what the format, or its usual reader, makes of the stack. It may be empty.
    std::string (*note)(const OutputRequest&) = nullptr;
    // How many copies of a plane it holds while it writes one.
    int (*copiesHeld)(const OutputRequest&) = [](const OutputRequest&) { return 0; };

    bool writesFolder() const { return endings.empty(); }
};

// Goes by the ending, and a name without one is a folder. Throws UsageError for an unknown ending.
const Writer& writerFor(const std::string& path);

// A compressed output's planned size is only an upper limit.
bool isCompressed(const OutputRequest& request);

// A sentence for each thing that the format, or its usual reader, makes of the stack.
std::vector<std::string> notesOnFormat(const OutputRequest& request);

// Throws UsageError if the format cannot hold the stack, and OutputError if the disk cannot.
std::unique_ptr<PlaneWriter> openWriter(const OutputRequest& request);

} // namespace slicewise
