#pragma once

#include <QString>

namespace slicewise {

// Text that stays text, in an element or in an attribute between double quotes.
inline std::string htmlText(const std::string& text)
{
    return QString::fromStdString(text).toHtmlEscaped().toStdString();
}

} // namespace slicewise
