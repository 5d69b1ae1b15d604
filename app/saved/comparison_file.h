#pragma once

#include "app/io/output_file.h"
#include "gpu/lab/comparison.h"

#include <QJsonObject>

namespace slicewise {

enum class ComparisonFormat { Json, Csv, Trace, Html };

// Html for a name that ends so, and otherwise Json.
ComparisonFormat savedFormatOf(const std::string& path);

// A file for a comparison. It is opened first, so that a bad name fails before any work.
class ComparisonFile {
public:
    // Unless it is forced, the file replaces only an earlier report of the same format.
    ComparisonFile(const std::string& path, ComparisonFormat format, bool isForced = false);
    void save(const Comparison& comparison);

private:
    OutputFile m_file;
    ComparisonFormat m_format;
};

// The JSON came from that input. Throws InputError.
Comparison readComparison(const QJsonObject& json, const std::string& input);

} // namespace slicewise
