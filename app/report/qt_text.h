#pragma once

#include <QString>

namespace slicewise {

inline QString qt(const std::string& utf8)
{
    return QString::fromStdString(utf8);
}

// The last part of a path, or the whole name of a sample.
inline QString shortNameOf(const std::string& input)
{
    return qt(input).section('/', -1, -1, QString::SectionSkipEmpty);
}

} // namespace slicewise
