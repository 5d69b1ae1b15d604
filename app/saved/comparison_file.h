#pragma once

#include "app/io/output_file.h"
#include "gpu/lab/comparison.h"

#include <QJsonObject>

namespace slicewise {

enum class ComparisonFormat { Json, Csv, Trace, Html };

// Html for a name that ends so, and otherwise Json.
ComparisonFormat savedFormatOf(const std::string& path);

// It is opened first, so that a bad name fails before any work.
class ComparisonFile {
public:
    // Unless it is forced, it replaces only an earlier report of the same format.
    ComparisonFile(const std::string& path, ComparisonFormat format, bool isForced = false);
    void save(const Comparison& comparison);

private:
    OutputFile m_file;
    ComparisonFormat m_format;
};

// The one that comes with the program.
inline constexpr const char* builtInRecording = "sample:recording";

// Nothing if the input is not JSON, and so may be a stack. These throw InputError.
std::optional<QJsonObject> readJson(const std::string& input);
Comparison readComparison(const QJsonObject& json, const std::string& input);

// For a command that wants a stack. Throws InputError if the input is a workspace or a comparison.
void refuseSavedFile(const std::string& input);

} // namespace slicewise
