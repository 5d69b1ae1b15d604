#pragma once

#include <string>

namespace slicewise {

// Reads a UTF-8 file of up to 1 MB. Throws UsageError: "Could not read WHAT from ...".
std::string readTextFile(const std::string& path, const std::string& what);

// A file's name as it stands between quotes in a recipe's text. Quotes, backslashes and control
// characters become \xHH, so that the text can itself be put in quotes, for a shell too.
std::string escapedPath(const std::string& path);
std::string unescapedPath(const std::string& text);

} // namespace slicewise
