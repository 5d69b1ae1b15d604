#pragma once

#include <map>
#include <set>
#include <string>

namespace slicewise {

// What fills in the files of resources/project.
struct Blanks {
    std::set<std::string> conditions; // For "//@if NAME", "//@if !NAME", "//@else" and "//@end".
    std::map<std::string, std::string>
        values; // For @NAME@. They are never searched for blanks themselves.

    void setIf(const char* condition, bool holds)
    {
        if (holds)
            conditions.insert(condition);
    }
};

std::string filledIn(const std::string& templateName, const Blanks& blanks);

// In quotes, as C++ takes it.
std::string stringLiteral(const std::string& text);

} // namespace slicewise
