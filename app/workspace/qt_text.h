#pragma once

#include <QString>

namespace slicewise {

inline QString qt(const std::string& utf8)
{
    return QString::fromStdString(utf8);
}

} // namespace slicewise
