#include "gpu/recipe/written_steps.h"

#include "gpu/recipe/recipe.h"

namespace slicewise {
namespace {

class StepScanner {
public:
    explicit StepScanner(std::string_view text) : m_text(text) { }

    std::vector<WrittenStep> steps()
    {
        std::vector<WrittenStep> all;
        skipBlanks(Lines::Skipped);
        while (!isAtEnd()) {
            all.push_back(step());
            if (all.size() > mostSteps) {
                throw Mistake("A recipe may have " + std::to_string(mostSteps) + " steps.",
                              all.back().name.place);
            }
            skipSeparator(all.back());
        }
        return all;
    }

private:
    enum class Lines { Kept, Skipped };

    WrittenStep step()
    {
        WrittenStep step{word(), {}};
        skipBlanks(Lines::Kept);
        if (isWord(step.name.text, "off") && isInWord()) {
            step = {word(), {}, false};
            skipBlanks(Lines::Kept);
        }
        if (step.name.text.empty())
            fail("A step must stand here, such as smooth(2).");
        const TextPlace bracket = here();
        if (!take("("))
            return step;
        skipBlanks(Lines::Skipped);
        for (bool isOpen = !take(")"); isOpen;) {
            step.arguments.push_back(argument());
            skipBlanks(Lines::Skipped);
            isOpen = !take(")");
            if (isOpen && (isAtEnd() || isAt("|")))
                throw Mistake("This bracket is never closed.", bracket);
            if (isOpen && !take(","))
                fail(isAt("(") ? "An expression must stand in quotes."
                               : "A comma or a closing bracket must stand here.");
        }
        return step;
    }

    void skipSeparator(const WrittenStep& before)
    {
        skipBlanks(Lines::Kept);
        const bool endsLine = isAt("\n") || isAt("\r");
        skipBlanks(Lines::Skipped);
        if (take("|")) {
            skipBlanks(Lines::Skipped);
            if (isAtEnd())
                fail("A step must follow the |.");
        } else if (!endsLine && !isAtEnd()) {
            fail(std::string("Separate steps with | or a new line")
                 + (before.arguments.empty() ? ", and put arguments in brackets." : "."));
        }
    }

    WrittenArgument argument()
    {
        skipBlanks(Lines::Skipped);
        const std::size_t start = m_at;
        Piece name = word();
        skipBlanks(Lines::Kept);
        if (!name.text.empty() && take("=")) {
            skipBlanks(Lines::Skipped);
            return {std::move(name), value()};
        }
        m_at = start;
        return {std::nullopt, value()};
    }

    Piece value()
    {
        // Word processors curl quotes.
        constexpr std::array<std::pair<std::string_view, std::string_view>, 4> quotes{
            {{"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}, {"\u2018", "\u2019"}}};
        const TextPlace start = here();
        for (const auto& [opening, closing] : quotes) {
            if (!take(opening))
                continue;
            const std::size_t end = m_text.find(closing, m_at);
            if (end == std::string_view::npos)
                throw Mistake("This quote is never closed.", start);
            Piece quoted = pieceOf(m_at, end);
            m_at = end + closing.size();
            return quoted;
        }
        const std::size_t end = std::min(m_text.find_first_of(",()|#\r\n", m_at), m_text.size());
        const std::size_t length = trimmed(m_text.substr(m_at, end - m_at)).size();
        if (length == 0 && end < m_text.size() && !isAt("("))
            fail("A value must stand here.");
        m_at = end;
        return pieceOf(start.begin, start.begin + length);
    }

    Piece word()
    {
        const std::size_t begin = m_at;
        while (isInWord())
            ++m_at;
        return pieceOf(begin, m_at);
    }

    // Comments are blanks too.
    void skipBlanks(Lines lines)
    {
        while (take(" ") || take("\t") || take("\u00A0") || take("\uFEFF") || isAt("#")
               || (lines == Lines::Skipped && (take("\n") || take("\r")))) {
            if (isAt("#"))
                m_at = std::min(m_text.find_first_of("\r\n", m_at), m_text.size());
        }
    }

    bool isInWord() const
    {
        const char c = isAtEnd() ? '\0' : m_text[m_at];
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9')
               || c == '_';
    }

    bool take(std::string_view wanted)
    {
        const bool isThere = isAt(wanted);
        m_at += isThere ? wanted.size() : 0;
        return isThere;
    }

    bool isAt(std::string_view wanted) const { return m_text.substr(m_at).starts_with(wanted); }
    bool isAtEnd() const { return m_at == m_text.size(); }
    TextPlace here() const { return {m_at, m_at + !isAtEnd()}; }
    Piece pieceOf(std::size_t begin, std::size_t end) const
    {
        return {std::string(m_text.substr(begin, end - begin)), {begin, end}};
    }
    [[noreturn]] void fail(const std::string& why) const { throw Mistake(why, here()); }

    std::string_view m_text;
    std::size_t m_at = 0;
};

} // namespace

std::vector<WrittenStep> splitIntoSteps(const std::string& text)
{
    return StepScanner(text).steps();
}

} // namespace slicewise
