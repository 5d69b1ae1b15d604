#pragma once

#include "app/io/input.h"
#include "app/stream/planned_output.h"
#include "app/stream/share.h"

namespace slicewise {

// Where a result goes, and what the user allows.
struct Destination {
    std::string path;
    bool replaces = false;
    bool deflates = false;
    bool allowsPartial = false;
    std::optional<double> framesPerSecond = {};
    std::optional<PartNumber> part = {};
    bool isOneOfMany = false; // It records enough of its input to tell if it must be made again.
};

struct ExportPlan {
    SourcePointer source; // The planes as the recipe is to get them.
    Recipe recipe;
    OutputRequest output;
    std::optional<Share> share = {};
    std::vector<std::string> notes = {}; // What the user should know about the output.
};

// Throws UsageError if the output's name or options are wrong, whatever the input.
void requireSound(const Destination& destination);

// The source is what the input has opened as. Throws InputError if it is incomplete, and
// OutputError if the output is one of its files.
ExportPlan planExport(const Input& input, const SourcePointer& source, const Recipe& recipe,
                      const Destination& destination);

// For a pass over the result that writes no file. It plans all the planes, and the caller sets the
// share.
ExportPlan planResult(const SourcePointer& source, const Recipe& recipe);

// As planResult(), for pictures of the result. Throws OutputError if the path is one of its files.
ExportPlan planPictures(const Input& input, const SourcePointer& source, const Recipe& recipe,
                        const std::string& path);

// Throws OutputError if the output is any file that the stack is read from.
void refuseToReplaceInput(const std::string& output, const Input& input, const StackInfo& stack);

} // namespace slicewise
