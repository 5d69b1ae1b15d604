#pragma once

#include "app/io/stack_info.h"

#include <memory>
#include <stop_token>

namespace slicewise {

struct OutputRequest {
    std::string path;
    bool replaces = false;
    StackInfo stack;
    std::uint64_t pixelBytes = stack.shape.bytes() * stack.planes;
    bool deflates = false;
    std::vector<FileStamp> inputs = {}; // Nothing is committed if one of these has changed.
    bool changesType = false;           // The planes come in another type than the stack's.
    // If the writer holds levels and the recipe makes them: each plane comes in these shapes in
    // turn.
    std::vector<Shape> levels = {};
    std::optional<double> framesPerSecond = {}; // For a movie, in place of the stack's own.
};

// Takes the planes in order. Until commit() there is no output, and an existing one is unharmed.
class PlaneWriter {
public:
    virtual ~PlaneWriter() = default;
    // The planes are on the host, without gaps.
    virtual void write(const Batch& planes) = 0;
    // Does ahead of commit() whatever is slow, and gives up if it is asked to. It may be left out.
    virtual void complete(const std::stop_token& /*stop*/) { }
    virtual void commit() = 0;
};

// Where the parts of --part go.
enum class PartsGo { IntoFiles, IntoOneStore, Nowhere };

// One kind of output.
struct Writer {
    std::string title;                // Names it in the export dialog, which omits it if empty.
    std::vector<std::string> endings; // In lower case, the usual one first. A folder has none.
    std::string onlyFor = {};         // Completes "in .png for", if it is not for any stack.
    bool canDeflate = false;          // --compress applies.
    bool alwaysCompresses = false;
    bool holdsRaggedStacks = false;
    bool keepsChannelsApart = false;
    bool holdsLevels = false;
    bool turnsUpright = false; // It applies the orientation, and makes the lowest value black.
    bool isMovie = false;      // It takes 8-bit values.
    bool isForImageJ = false;  // Its types are chosen so that ImageJ opens it.
    bool isBareArray = false;  // Other programs see a record in it, and some refuse that.
    PartsGo parts = PartsGo::IntoFiles;
    // Throws UsageError if the output cannot hold the stack.
    std::unique_ptr<PlaneWriter> (*open)(const OutputRequest&) = nullptr;
    // A sentence on what the format, or its usual reader, makes of the stack. It may be empty.
    std::string (*note)(const OutputRequest&) = nullptr;
    // How many copies of a plane it holds while it writes one.
    int (*copiesHeld)(const OutputRequest&) = [](const OutputRequest&) { return 0; };

    // For a store of parts: whether they have all finished. Throws OutputError if the store is of
    // another job.
    bool (*isWhole)(const OutputRequest&) = nullptr;

    bool writesFolder() const { return endings.empty(); }
};

// Goes by the longest ending, and a name without one is a folder. Throws UsageError for an unknown
// ending.
const Writer& writerFor(const std::string& path);

// A compressed output's planned size is only an upper limit.
bool isCompressed(const OutputRequest& request);

// A sentence for each thing that the format, or its usual reader, makes of the stack.
std::vector<std::string> notesOnFormat(const OutputRequest& request);

// Throws UsageError if the format cannot hold the stack, and OutputError if the disk cannot.
std::unique_ptr<PlaneWriter> openWriter(const OutputRequest& request);

} // namespace slicewise
