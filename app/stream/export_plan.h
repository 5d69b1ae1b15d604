#pragma once

#include "app/io/input.h"
#include "app/io/plane_writer.h"
#include "gpu/recipe/recipe.h"

namespace slicewise {

// What a recipe makes of a stack, without a path yet. Throws UsageError if it cannot be applied.
OutputRequest planOutput(const SourcePointer& source, const Recipe& recipe);

// Where a result goes, and what the user allows.
struct Destination {
    std::string path;
    bool replaces = false;
    bool deflates = false;
    bool allowsPartial = false;
};

struct ExportPlan {
    SourcePointer source; // The planes as the recipe is to get them.
    OutputRequest output;
    std::vector<std::string> notes; // What the user should know about the output.
};

// The source is what the input has opened as. Throws InputError if it is incomplete, and
// OutputError if the output is one of its files.
ExportPlan planExport(const Input& input, const SourcePointer& source, const Recipe& recipe,
                      const Destination& destination);

// "48 planes of 260 x 260 float32"
std::string planesText(const StackInfo& stack);

// The same, and their size: "..., 13.0 MB", or "..., up to 13.0 MB" if they will be compressed.
std::string sizeText(const OutputRequest& request);

// Throws OutputError if the output is any file that the stack is read from.
void refuseToReplaceInput(const std::string& output, const Input& input, const StackInfo& stack);

} // namespace slicewise
