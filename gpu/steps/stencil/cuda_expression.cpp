#include "gpu/steps/stencil/cuda_expression.h"

#include "gpu/core/number_text.h"

#include <algorithm>
#include <array>

namespace slicewise {
namespace {

using Op = Stencil::Op;

enum Binding { AsSum, AsProduct, AsValue };

struct Term {
    std::string text;
    Binding binding = AsValue;

    std::string atLeast(Binding wanted) const
    {
        return binding >= wanted ? text : "(" + text + ")";
    }
};

std::string literal(double number, bool inDouble)
{
    if (!std::isfinite(number)) { // NVRTC has no headers, and so no names for these.
        return std::string("narrowed(__longlong_as_double(")
               + (std::isnan(number) ? "0x7FF8000000000000" : "0x7FF0000000000000") + "))";
    }
    std::string text = exactText(number);
    if (text.find_first_of(".e") == std::string::npos)
        text += ".0";
    if (inDouble)
        return text;
    const bool fits = number == 0 || (number > 1e-37 && number < 1e38);
    return fits ? text + "f" : "narrowed(" + text + ")";
}

std::string pixelText(const Stencil& stencil, int index)
{
    const Stencil::Offset& offset = stencil.offsets[index];
    const std::string name = offset.array < 0 ? "I" : "A" + std::to_string(offset.array);
    if (offset.isFixed)
        return name + "(" + std::to_string(offset.dy) + ", " + std::to_string(offset.dx) + ")";
    const std::string moving = "job.offsets[" + std::to_string(index) + "]";
    return name + "(" + moving + ".dy, " + moving + ".dx)";
}

Term combined(Op op, const Term& a, const Term& b)
{
    const auto call = [&](const char* name) { return Term{name + ("(" + a.text + ")")}; };
    const auto callWithBoth = [&](const char* name, const char* between = ", ") {
        return Term{name + ("(" + a.text + between + b.text + ")")};
    };
    // Brackets on the right keep the order of operations.
    const auto infix = [&](const char* symbol, Binding binding) {
        return Term{a.atLeast(binding) + symbol + b.atLeast(Binding(binding + 1)), binding};
    };
    switch (op) {
    case Op::Negate:
        return {"(-" + a.atLeast(AsValue) + ")"};
    case Op::Square:
        return call("square");
    case Op::Abs:
        return call("fabs");
    case Op::Sqrt:
        return call("sqrt");
    case Op::Exp:
        return call("exp");
    case Op::Log:
        return call("log");
    case Op::Sin:
        return call("sin");
    case Op::Cos:
        return call("cos");
    case Op::Tan:
        return call("tan");
    case Op::Floor:
        return call("floor");
    case Op::Ceil:
        return call("ceil");
    case Op::Round:
        return call("round");
    case Op::Sign:
        return call("sign");
    case Op::Not:
        return call("isZero");
    case Op::Add:
        return infix(" + ", AsSum);
    case Op::Subtract:
        return infix(" - ", AsSum);
    case Op::Multiply:
        return infix(" * ", AsProduct);
    case Op::Divide:
        return infix(" / ", AsProduct);
    case Op::Power:
        return callWithBoth("pow");
    case Op::Min:
        return callWithBoth("fmin");
    case Op::Max:
        return callWithBoth("fmax");
    case Op::Atan2:
        return callWithBoth("atan2");
    case Op::Mod:
        return callWithBoth("modulo");
    case Op::Hypot:
        return callWithBoth("hypot");
    case Op::And:
        return callWithBoth("both");
    case Op::Or:
        return callWithBoth("either");
    default:
        constexpr std::array symbols{" < ", " <= ", " > ", " >= ", " == ", " != "};
        return callWithBoth("Real", symbols.at(static_cast<int>(op) - static_cast<int>(Op::Less)));
    }
}

} // namespace

const char* const stencilFunctionsText = R"(
__device__ Real square(Real value) { return value * value; }
__device__ Real narrowed(double value) { return value; }
__device__ Real sign(Real a) { return a != a ? a : Real((a > 0) - (a < 0)); }
__device__ Real isZero(Real a) { return a == 0; }
__device__ Real both(Real a, Real b) { return a != 0 && b != 0; }
__device__ Real either(Real a, Real b) { return a != 0 || b != 0; }

__device__ __forceinline__ Real modulo(Real a, Real b)
{
    const Real epsilon = sizeof(Real) == 4 ? 0x1p-23 : 0x1p-52;
    const Real rest = fmod(a, b);
    const Real quotient = fabs(a / b);
    const Real slack = b == floor(b) ? 0 : epsilon * quotient;
    const bool isWhole = rest == 0 || fabs(quotient - round(quotient)) < slack;
    return b == 0 ? a : isWhole ? 0 : (rest < 0) != (b < 0) ? rest + b : rest;
}
)";

int weightOf(const Stencil& stencil)
{
    int weight = 0;
    constexpr std::array longOnes{Op::Exp, Op::Log,   Op::Power, Op::Sin,  Op::Cos,
                                  Op::Tan, Op::Atan2, Op::Mod,   Op::Hypot};
    for (const Stencil::Node& node : stencil.tree) {
        const bool isLong = std::ranges::count(longOnes, node.op) > 0;
        weight += isLong ? 50 : node.op == Op::Divide || node.op == Op::Sqrt ? 10 : 1;
    }
    return weight;
}

std::string cudaExpressionOf(const Stencil& stencil, bool inDouble)
{
    std::vector<Term> stack;
    for (const Stencil::Node& node : stencil.tree) {
        if (node.op == Op::Number) {
            stack.push_back({literal(node.number, inDouble)});
        } else if (node.op == Op::Parameter) {
            stack.push_back({"job.parameters[" + std::to_string(node.index) + "]"});
        } else if (node.op == Op::Pixel) {
            stack.push_back({pixelText(stencil, node.index)});
        } else if (node.operands() == 0) {
            stack.push_back({node.op == Op::Row ? "row" : node.op == Op::Column ? "col" : "slice"});
        } else {
            const Term last = stack.back();
            stack.resize(stack.size() + 1 - node.operands());
            stack.back() = combined(node.op, stack.back(), last);
        }
    }
    return stack.at(0).text;
}

} // namespace slicewise
