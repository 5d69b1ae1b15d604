#include "gpu/steps/rotate/rotate.h"

#include "gpu/recipe/planner.h"

#include <numbers>

namespace slicewise {
namespace {

constexpr Names<Sampling, 3> rotationMethods{{{
    {Sampling::Nearest, "nearest"},
    {Sampling::Linear, "bilinear", {"linear"}},
    {Sampling::Cubic, "bicubic", {"cubic"}},
}}};

struct Direction {
    double cosine;
    double sine;
};

// As cosd and sind: 0, a half and 1 come out exactly.
Direction directionOf(double degrees)
{
    int quarters = 0;
    const double rest = std::remquo(degrees, 90.0, &quarters);
    const double radians = rest * std::numbers::pi / 180;
    Direction turned{std::cos(radians), std::abs(rest) == 30 ? rest / 60 : std::sin(radians)};
    if (std::abs(rest) == 45)
        turned.sine = std::copysign(turned.cosine, rest);
    for (int i = 0; i < (quarters & 3); ++i)
        turned = {-turned.sine, turned.cosine};
    return turned;
}

Shape shapeHolding(const Shape& in, const Direction& turn)
{
    const auto sideFor = [&](int along, int across) {
        const double side = std::ceil(along * std::abs(turn.cosine) + across * std::abs(turn.sine));
        if (side > maxSide)
            throw UsageError("The rotated plane would be longer than " + std::to_string(maxSide)
                             + " pixels. Use keep=crop.");
        return static_cast<int>(side);
    };
    return {sideFor(in.width, in.height), sideFor(in.height, in.width), in.samples, in.type};
}

// The output's centre lies on the input's. one is the number that stands for a pixel.
template <class Number>
AxisMap<Number> centred(Number perColumn, Number perRow, Number one, int size, const Shape& out)
{
    return {(one * (size - 1) - perColumn * (out.width - 1) - perRow * (out.height - 1)) / 2,
            perColumn, perRow};
}

void planRotate(const Step& step, Planner& planner)
{
    const Direction turn = directionOf(step.number("degrees") * (planner.isTransposed() ? -1 : 1));
    const Shape in = planner.shape();
    const Shape out = step.is("keep", "loose") ? shapeHolding(in, turn) : in;
    if (turn.cosine == 1 && turn.sine == 0)
        return;

    RotateOp op{step.choice("method", rotationMethods),
                in.width,
                in.height,
                std::max({in.width, in.height, out.width, out.height})
                    <= RotateOp::longestFixedSide,
                {},
                {}};
    // As in imrotate, a tie between two nearest pixels goes away from the centre.
    const bool breaksTies = op.method == Sampling::Nearest && turn.cosine * turn.sine != 0;
    const double stretch = breaksTies ? 1 + 0x1p-38 : 1;
    op.exact[0] = centred(stretch * turn.cosine, -stretch * turn.sine, 1.0, in.width, out);
    op.exact[1] = centred(stretch * turn.sine, stretch * turn.cosine, 1.0, in.height, out);
    if (op.isFixed) {
        constexpr std::int64_t one = std::int64_t(1) << RotateOp::fractionBits;
        const std::int64_t cosine = std::llround(stretch * turn.cosine * one);
        const std::int64_t sine = std::llround(stretch * turn.sine * one);
        op.fixed[0] = centred(cosine, -sine, one, in.width, out);
        op.fixed[1] = centred(sine, cosine, one, in.height, out);
    }

    // The placement is that of the output's corner, which lies half a pixel from the first centre.
    const auto cornerOn = [](const AxisMap<double>& axis) {
        return axis.start + (1 - axis.perColumn - axis.perRow) / 2;
    };
    const Placement placement{{cornerOn(op.exact[0]), 1, Placement::wholePlane},
                              {cornerOn(op.exact[1]), 1, Placement::wholePlane},
                              turn.cosine,
                              turn.sine};
    planner.add(op, out, placement);
}

} // namespace

const StepKind& rotateStep()
{
    static const StepKind kind{
        .name = "rotate",
        .help = "Turn each plane about its centre, as imrotate does. Outside it lies 0.",
        .example = "rotate(30)",
        .arguments =
            {
                {.name = "degrees",
                 .type = ArgumentType::Number,
                 .help = "The angle, counter-clockwise",
                 .bounds = anyNumber,
                 .unit = "\u00B0",
                 .example = "30"},
                {"method", ArgumentType::Choice, "The filter", "bilinear",
                 wordsOf(rotationMethods)},
                {"keep",
                 ArgumentType::Choice,
                 "crop keeps the size, and loose the whole plane",
                 "crop",
                 {{"crop"}, {"loose"}}},
            },
        .plan = planRotate,
        .traits = [](const Step&) { return StepTraits{.effect = Effect::Blends}; },
    };
    return kind;
}

} // namespace slicewise
