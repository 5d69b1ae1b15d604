#include "gpu/expression/parser.h"

#include "gpu/core/names.h"
#include "gpu/core/number_text.h"
#include "gpu/expression/scalar.h"
#include "gpu/expression/tokens.h"

#include <numbers>
#include <span>
#include <utility>

namespace slicewise {
namespace {

using Op = Stencil::Op;

constexpr Names<Op, 16> functions{{{
    {Op::Abs, "abs"},
    {Op::Sqrt, "sqrt"},
    {Op::Exp, "exp"},
    {Op::Log, "log"},
    {Op::Min, "min"},
    {Op::Max, "max"},
    {Op::Sin, "sin"},
    {Op::Cos, "cos"},
    {Op::Tan, "tan"},
    {Op::Atan2, "atan2"},
    {Op::Floor, "floor"},
    {Op::Ceil, "ceil"},
    {Op::Round, "round"},
    {Op::Mod, "mod"},
    {Op::Hypot, "hypot"},
    {Op::Sign, "sign"},
}}};

constexpr Names<Op, 3> coordinates{{{{Op::Row, "row"}, {Op::Column, "col"}, {Op::Slice, "slice"}}}};

// As MATLAB has them.
constexpr Names<double, 4> constants{{{
    {std::numbers::pi, "pi"},
    {std::numeric_limits<double>::epsilon(), "eps"},
    {std::numeric_limits<double>::infinity(), "Inf"},
    {std::numeric_limits<double>::quiet_NaN(), "NaN"},
}}};

constexpr Names<Op, 6> comparisons{{{
    {Op::Less, "<"},
    {Op::LessOrEqual, "<="},
    {Op::Greater, ">"},
    {Op::GreaterOrEqual, ">="},
    {Op::Equal, "=="},
    {Op::Unequal, "~="},
}}};

constexpr Names<Op, 1> eithers{{{{Op::Or, "|"}}}};
constexpr Names<Op, 1> boths{{{{Op::And, "&"}}}};
constexpr Names<Op, 2> sums{{{{Op::Add, "+"}, {Op::Subtract, "-"}}}};
constexpr Names<Op, 2> products{{{{Op::Multiply, "*"}, {Op::Divide, "/"}}}};

// By recursive descent, with MATLAB's precedence. Only brackets make it recurse.
class Parser {
public:
    Parser(const std::string& text, const ParameterValues& values, UnknownNames unknownNames)
        : m_tokens(tokensOf(text)), m_values(values), m_unknownNames(unknownNames)
    {
        m_stencil.text = text;
        // Option text stays on one line.
        std::ranges::replace_if(
            m_stencil.text, [](char c) { return c > 0 && c < ' '; }, ' ');
    }

    Stencil parse()
    {
        if (next().kind == Token::Kind::End)
            fail("A stencil needs an expression, such as 2*I(0,0).");
        expression();
        if (next().is(")"))
            fail("This bracket closes nothing.");
        if (next().kind != Token::Kind::End)
            fail("An operator is missing before this.");
        return std::move(m_stencil);
    }

private:
    const Token& next() const { return m_tokens[m_position]; }
    [[noreturn]] void fail(const std::string& why) const { throw Mistake(why, next().place); }
    void emit(Op op, double number = 0, int index = 0)
    {
        m_stencil.tree.push_back({op, number, index});
    }

    bool skip(std::string_view symbol)
    {
        const bool isThere = next().is(symbol);
        m_position += isThere;
        return isThere;
    }

    template <std::size_t Count>
    void leftToRight(const Names<Op, Count>& operators, void (Parser::*operand)())
    {
        (this->*operand)();
        while (const auto op = next().kind == Token::Kind::Symbol ? operators.find(next().text)
                                                                  : std::nullopt) {
            ++m_position;
            (this->*operand)();
            emit(*op);
        }
    }

    void expression() { leftToRight(eithers, &Parser::conjunction); }
    void conjunction() { leftToRight(boths, &Parser::comparison); }
    void comparison() { leftToRight(comparisons, &Parser::sum); }
    void sum() { leftToRight(sums, &Parser::product); }
    void product() { leftToRight(products, &Parser::signedPower); }

    void signedPower() { afterSigns(&Parser::power); }

    // Reads any of + - ~ and then the operand. Returns whether there were any.
    bool afterSigns(void (Parser::*operand)())
    {
        const std::size_t start = m_position;
        std::vector<Op> signs;
        for (; next().is("+") || next().is("-") || next().is("~"); ++m_position) {
            if (next().is("-") && !signs.empty() && signs.back() == Op::Negate)
                signs.pop_back();
            else if (!next().is("+"))
                signs.push_back(next().is("-") ? Op::Negate : Op::Not);
        }
        const bool hasSigns = m_position > start;
        (this->*operand)();
        for (; !signs.empty(); signs.pop_back())
            emit(signs.back());
        return hasSigns;
    }

    void power()
    {
        value();
        while (skip("^")) {
            if (afterSigns(&Parser::value) && next().is("^"))
                fail("After a signed exponent, another ^ is unclear. Add brackets.");
            if (m_stencil.tree.back() == Stencil::Node{Op::Number, 2})
                m_stencil.tree.back() = {Op::Square};
            else
                emit(Op::Power);
        }
    }

    void value()
    {
        const Token& token = next();
        if (token.kind == Token::Kind::Number) {
            ++m_position;
            emit(Op::Number, token.number);
        } else if (token.kind == Token::Kind::Name) {
            ++m_position;
            named(token);
        } else if (token.is("(")) {
            bracketed(1, "Brackets hold one value. A decimal mark is a point.",
                      [this] { expression(); });
        } else {
            fail(token.kind == Token::Kind::End ? "The stencil ends where a value should follow."
                                                : "A value is missing before this.");
        }
    }

    template <class Item>
    void bracketed(int count, const std::string& usage, Item item)
    {
        const TextPlace opening = next().place;
        if (!skip("("))
            throw Mistake(usage, m_tokens[m_position - 1].place);
        if (++m_depth > deepestNesting) {
            throw Mistake("Brackets may be " + std::to_string(deepestNesting) + " deep at most.",
                          opening);
        }
        for (int i = 1; i <= count; ++i) {
            item();
            if (skip(i < count ? "," : ")"))
                continue;
            if (next().kind == Token::Kind::End)
                throw Mistake("This bracket is never closed.", opening);
            fail(next().is(",") || next().is(")") ? usage : "An operator is missing before this.");
        }
        --m_depth;
    }

    void named(const Token& token)
    {
        const std::string name(token.text);
        const bool isCalled = next().is("(");
        const auto function = functions.find(name);
        if (!isCalled && m_values.contains(name))
            return parameter(name, token.place);
        if (name == "I" || (isCalled && name == "i")) {
            pixel(token, -1);
        } else if (function && (isCalled || name == functions.nameOf(*function))) {
            const int count = Stencil::Node{*function}.operands();
            bracketed(count,
                      name + (count == 1 ? " takes one value" : " takes two values")
                          + ", in brackets.",
                      [this] { expression(); });
            emit(*function);
        } else if (isCalled) {
            arrayOrMistake(token);
        } else if (const auto coordinate = coordinates.find(name)) {
            if (m_isInOffset)
                throw Mistake("An offset counts from the pixel itself, so it cannot depend on "
                                  + name + ".",
                              token.place);
            emit(*coordinate);
        } else if (name == "X" || name == "Y") {
            if (!m_isInOffset)
                throw Mistake(name + " can only stand inside an offset, where it is 0.",
                              token.place);
            emit(Op::Number, 0);
        } else if (const auto constant = constants.find(name)) {
            emit(Op::Number, *constant);
        } else if (m_unknownNames == UnknownNames::StartAtOne) {
            parameter(name, token.place);
        } else {
            throw Mistake(whyUnknown(name), token.place);
        }
    }

    // Whatever else is called with two offsets is an array.
    void arrayOrMistake(const Token& token)
    {
        const std::string name(token.text);
        if (!areOffsetsNext()) {
            std::vector<std::string_view> names;
            names.reserve(functions.entries.size());
            for (const auto& function : functions.entries)
                names.push_back(function.name);
            throw Mistake(
                "There is no function " + name + ". " + suggestionFor(name, names)
                    + "Pixels are I(dy,dx), an array is read as NAME(dy,dx), and the functions are "
                    + functions.joined(", ") + ".",
                token.place);
        }
        std::vector<std::string>& known = m_stencil.arrays;
        const auto index = std::ranges::find(known, name) - known.begin();
        if (index == mostArrays)
            throw Mistake("A stencil may read " + std::to_string(mostArrays) + " arrays at most.",
                          token.place);
        if (index == std::ssize(known))
            known.push_back(name);
        pixel(token, static_cast<int>(index));
    }

    // Whether the brackets that open here hold two values, and no pixel.
    bool areOffsetsNext() const
    {
        int commas = 0;
        int depth = 1;
        for (std::size_t i = m_position + 1; depth > 0 && i < m_tokens.size(); ++i) {
            const Token& token = m_tokens[i];
            if (token.kind == Token::Kind::Name && m_tokens[i + 1].is("(")
                && !functions.find(token.text))
                return false;
            depth += token.is("(") - token.is(")");
            commas += depth == 1 && token.is(",");
        }
        return commas == 1;
    }

    static std::string settingOf(const std::string& name)
    {
        return "--param " + name + "=VALUE, or in a step with " + name + "=VALUE";
    }

    std::string whyUnknown(const std::string& name) const
    {
        const std::string unknown = "The name " + name + " is unknown. ";
        for (const auto& [given, value] : m_values) {
            if (isWord(name, given))
                return std::string(unknown)
                    .append("The parameter is ")
                    .append(given)
                    .append(", and letter case matters in parameters.");
        }
        if (m_isInOffset) {
            return unknown
                   + "I(dy,dx) takes offsets from the pixel itself, so write I(0,0) for I(i,j) and "
                     "I(-1,0) for I(i-1,j). Set a parameter with "
                   + settingOf(name) + ".";
        }
        return unknown + "Set it with " + settingOf(name) + ". The constants are "
               + constants.joined(", ") + ".";
    }

    void parameter(const std::string& name, TextPlace place)
    {
        std::vector<Stencil::Parameter>& known = m_stencil.parameters;
        const auto index =
            std::ranges::find(known, name, &Stencil::Parameter::name) - known.begin();
        if (index == std::ssize(known)) {
            if (known.size() == mostParameters) {
                throw Mistake("A stencil may have " + std::to_string(mostParameters)
                                  + " parameters at most.",
                              place);
            }
            const auto given = m_values.find(name);
            known.push_back({name, given == m_values.end() ? 1 : given->second});
        }
        known[index].isWhole = known[index].isWhole || m_isInOffset;
        emit(Op::Parameter, 0, static_cast<int>(index));
    }

    void pixel(const Token& token, int array)
    {
        if (std::exchange(m_isInOffset, true))
            throw Mistake("An offset cannot depend on a pixel.", token.place);
        Stencil::Offset offset{.array = array};
        int* axis = &offset.dy;
        bracketed(2, "A pixel is I(dy,dx): rows down, then columns right.",
                  [&] { *std::exchange(axis, &offset.dx) = wholeNumber(offset.isFixed); });
        m_isInOffset = false;
        // Those that move are never shared, or the tree would depend on the parameters' values.
        std::vector<Stencil::Offset>& known = m_stencil.offsets;
        const auto index =
            (offset.isFixed ? std::ranges::find(known, offset) : known.end()) - known.begin();
        if (index == std::ssize(known))
            known.push_back(offset);
        emit(Op::Pixel, 0, static_cast<int>(index));
    }

    // It is worked out here, and leaves nothing in the tree.
    int wholeNumber(bool& isFixed)
    {
        const std::size_t first = m_stencil.tree.size();
        const std::size_t begin = next().place.begin;
        expression();
        const TextPlace place{begin, m_tokens[m_position - 1].place.end};
        std::vector<double> stack;
        for (const Stencil::Node& node : std::span(m_stencil.tree).subspan(first)) {
            isFixed = isFixed && node.op != Op::Parameter;
            if (node.operands() == 0) {
                stack.push_back(node.op == Op::Number ? node.number
                                                      : m_stencil.parameters[node.index].value);
                continue;
            }
            const double last = stack.back();
            stack.resize(stack.size() + 1 - node.operands());
            stack.back() = applyToScalars(node.op, stack.back(), last);
        }
        m_stencil.tree.resize(first);
        const double whole = std::round(stack[0]);
        if (!(std::abs(stack[0] - whole) < 1e-9 && std::abs(whole) <= largestOffset)) {
            const std::string limit = std::to_string(largestOffset);
            throw Mistake("This offset is " + exactText(stack[0])
                              + ", and must be a whole number from -" + limit + " to " + limit
                              + ".",
                          place);
        }
        return static_cast<int>(whole);
    }

    std::vector<Token> m_tokens;
    const ParameterValues& m_values;
    UnknownNames m_unknownNames;
    Stencil m_stencil;
    std::size_t m_position = 0;
    int m_depth = 0;
    bool m_isInOffset = false;
};

} // namespace

Stencil parseStencil(const std::string& text, const ParameterValues& values,
                     UnknownNames unknownNames)
{
    if (text.size() > longestStencil) {
        throw Mistake("A stencil may be " + std::to_string(longestStencil)
                          + " characters long at most.",
                      {longestStencil, text.size()});
    }
    return Parser(text, values, unknownNames).parse();
}

void requireArrayName(const std::string& name)
{
    try {
        if (parseStencil(name + "(0,0)").arrays == std::vector{name})
            return;
    } catch (const Mistake&) { // The sentence below suits a name better than the parser's.
    }
    throw UsageError("An array cannot be called \"" + name
                     + "\". Its name is a letter and then letters, digits or _, and is neither I "
                       "nor that of a function.");
}

ParameterValues valuesOf(const Stencil& stencil)
{
    ParameterValues values;
    for (const Stencil::Parameter& parameter : stencil.parameters)
        values[parameter.name] = parameter.value;
    return values;
}

} // namespace slicewise
