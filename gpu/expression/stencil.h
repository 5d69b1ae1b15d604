#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace slicewise {

// An expression over a pixel's neighbours, with its parameters set. The parser makes it from text.
struct Stencil {
    enum class Op {
        Number,
        Parameter,
        Pixel,
        Row,
        Column,
        Slice,
        Negate, // From here on they take one value,
        Square,
        Abs,
        Sqrt,
        Exp,
        Log,
        Sin,
        Cos,
        Tan,
        Floor,
        Ceil,
        Round,
        Sign,
        Not,
        Add, // and from here on two.
        Subtract,
        Multiply,
        Divide,
        Power,
        Min,
        Max,
        Atan2,
        Mod,
        Hypot,
        And,
        Or,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        Unequal,
    };

    struct Node {
        Op op = Op::Number;
        double number = 0;
        int index = 0; // Of a parameter, or of a pixel's offset.

        int operands() const { return op >= Op::Add ? 2 : op >= Op::Negate ? 1 : 0; }
        bool operator==(const Node& other) const
        {
            // A stencil with NaN in it is still equal to itself.
            return op == other.op && index == other.index
                   && (number == other.number || (std::isnan(number) && std::isnan(other.number)));
        }
    };

    struct Parameter {
        std::string name;
        double value = 1;
        bool isWhole = false; // It stands in an offset, or a kernel takes it as an integer.

        bool operator==(const Parameter&) const = default;
    };

    struct Offset {
        int dy = 0;
        int dx = 0;
        bool isFixed = true; // No parameter moves it.
        int array = -1;      // Which of the stencil's arrays it reads, or -1 for the input.

        bool operator==(const Offset&) const = default;
    };

    std::string text;
    std::vector<Node> tree; // Each node follows its operands.
    std::vector<Parameter> parameters;
    std::vector<Offset> offsets;
    std::vector<std::string> arrays;

    bool operator==(const Stencil&) const = default;
    bool has(Op op) const { return std::ranges::count(tree, op, &Node::op) > 0; }
    bool hasFixedOffsets() const { return std::ranges::all_of(offsets, &Offset::isFixed); }
};

// How many pixels a step reads beyond the one that it makes.
struct Reach {
    int above = 0;
    int below = 0;
    int left = 0;
    int right = 0;
};

inline Reach reachOf(const Stencil& stencil)
{
    Reach reach;
    for (const Stencil::Offset& offset : stencil.offsets) {
        reach = {std::max(reach.above, -offset.dy), std::max(reach.below, offset.dy),
                 std::max(reach.left, -offset.dx), std::max(reach.right, offset.dx)};
    }
    return reach;
}

} // namespace slicewise
