#include "app/code/template_text.h"

#include "app/report/qt_text.h"

#include <QFile>
#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <vector>

namespace slicewise {
namespace {

std::string withValues(const std::string& line, const Blanks& blanks)
{
    std::string text;
    for (std::size_t at = 0; at < line.size();) {
        const std::size_t start = std::min(line.find('@', at), line.size());
        text += line.substr(at, start - at);
        if (start == line.size())
            break;
        at = line.find('@', start + 1) + 1;
        text += blanks.values.at(line.substr(start + 1, at - start - 2));
    }
    return text;
}

} // namespace

std::string filledIn(const std::string& templateName, const Blanks& blanks)
{
    QFile file(":/project/" + qt(templateName));
    if (!file.open(QIODevice::ReadOnly))
        throw std::logic_error("There is no template " + templateName);
    std::istringstream lines(file.readAll().toStdString());
    std::vector<bool> holds; // Of each open condition.
    std::string text;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("//@if !"))
            holds.push_back(!blanks.conditions.contains(line.substr(7)));
        else if (line.starts_with("//@if "))
            holds.push_back(blanks.conditions.contains(line.substr(6)));
        else if (line == "//@else")
            holds.back() = !holds.back();
        else if (line == "//@end")
            holds.pop_back();
        else if (std::ranges::count(holds, false) == 0)
            text += withValues(line, blanks) + "\n";
    }
    return text;
}

std::string stringLiteral(const std::string& text)
{
    std::string literal = "\"";
    for (const char c : text)
        literal += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    return literal + '"';
}

} // namespace slicewise
