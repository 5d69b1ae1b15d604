#include "app/stream/batch_plan.h"

#include "app/io/input_text.h"
#include "app/io/letters.h"
#include "app/io/output_file.h"
#include "app/io/plane_writer.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace slicewise {
namespace {

namespace fs = std::filesystem;

std::string outputFor(const std::string& input, std::string pattern)
{
    const std::string name = isSample(input) ? input.substr(input.find(':') + 1) : stemOf(input);
    for (std::size_t at = 0; (at = lowered(pattern).find(namePlaceholder, at)) != std::string::npos;
         at += name.size())
        pattern.replace(at, namePlaceholder.size(), name);
    return pattern;
}

fs::path placeOf(const std::string& path)
{
    const fs::path whole = resolvedOutput(path);
    return whole.has_filename() ? whole : whole.parent_path();
}

} // namespace

bool namesEachOutput(const std::string& pattern)
{
    return lowered(pattern).find(namePlaceholder) != std::string::npos;
}

std::vector<BatchItem> planBatch(const Input& inputs, const std::string& pattern)
{
    // A name with a dot in it must not turn a folder of PNGs into a file.
    const std::string named =
        writerFor(pattern).writesFolder() && !pattern.ends_with('/') ? pattern + "/" : pattern;
    std::set<fs::path> others; // The outputs of other inputs.
    for (const std::string& path : inputs.paths) {
        if (const fs::path output = placeOf(outputFor(path, named)); output != placeOf(path))
            others.insert(output);
    }
    std::vector<BatchItem> items;
    std::map<fs::path, std::string> inputsByOutput;
    Input one = inputs;
    for (const std::string& path : inputs.paths) {
        const std::string output = outputFor(path, named);
        if (others.contains(placeOf(path))
            && !recordOfOutput(path).value_or(OutputRecord()).job.empty())
            continue;
        if (others.contains(placeOf(path)) || placeOf(output) == placeOf(path)) {
            throw UsageError(fmt::format(
                "The input \"{}\" would be replaced by an output. Choose another name or folder.",
                path));
        }
        if (const auto [earlier, isNew] = inputsByOutput.try_emplace(placeOf(output), path);
            !isNew) {
            throw UsageError(fmt::format("\"{}\" and \"{}\" would both be written to \"{}\". "
                                         "Process them apart, into different folders.",
                                         earlier->second, path, output));
        }
        one.paths = {path};
        items.push_back({one, output});
    }
    return items;
}

std::optional<OutputRecord> recordOfOutput(const std::string& path)
{
    try {
        const SourcePointer output = openSource(path);
        return output->info().missing.empty() ? output->info().record : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace slicewise
