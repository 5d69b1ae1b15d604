#pragma once

#include "gpu/expression/stencil.h"

#include <cmath>
#include <limits>

namespace slicewise {

// MATLAB's mod: it has the divisor's sign, and a quotient within rounding of a whole number leaves
// 0.
template <class Real>
Real modulo(Real a, Real b)
{
    if (b == 0)
        return a;
    const Real rest = std::fmod(a, b);
    const Real quotient = std::abs(a / b);
    const Real slack = b == std::floor(b) ? 0 : std::numeric_limits<Real>::epsilon() * quotient;
    if (rest == 0 || std::abs(quotient - std::round(quotient)) < slack)
        return 0;
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// One operation of a stencil on plain numbers. One that takes a single value ignores b.
template <class Real>
Real applyToScalars(Stencil::Op op, Real a, Real b)
{
    using Op = Stencil::Op;
    switch (op) {
    case Op::Negate:
        return -a;
    case Op::Square:
        return a * a;
    case Op::Abs:
        return std::abs(a);
    case Op::Sqrt:
        return std::sqrt(a);
    case Op::Exp:
        return std::exp(a);
    case Op::Log:
        return std::log(a);
    case Op::Sin:
        return std::sin(a);
    case Op::Cos:
        return std::cos(a);
    case Op::Tan:
        return std::tan(a);
    case Op::Floor:
        return std::floor(a);
    case Op::Ceil:
        return std::ceil(a);
    case Op::Round:
        return std::round(a);
    case Op::Sign:
        return std::isnan(a) ? a : Real((a > 0) - (a < 0));
    case Op::Not:
        return a == 0;
    case Op::Add:
        return a + b;
    case Op::Subtract:
        return a - b;
    case Op::Multiply:
        return a * b;
    case Op::Divide:
        return a / b;
    case Op::Power:
        return std::pow(a, b);
    case Op::Min:
        return std::fmin(a, b);
    case Op::Max:
        return std::fmax(a, b);
    case Op::Atan2:
        return std::atan2(a, b);
    case Op::Mod:
        return modulo(a, b);
    case Op::Hypot:
        return std::hypot(a, b);
    case Op::And:
        return a != 0 && b != 0;
    case Op::Or:
        return a != 0 || b != 0;
    case Op::Less:
        return a < b;
    case Op::LessOrEqual:
        return a <= b;
    case Op::Greater:
        return a > b;
    case Op::GreaterOrEqual:
        return a >= b;
    case Op::Equal:
        return a == b;
    case Op::Unequal:
        return a != b;
    default:
        return a;
    }
}

} // namespace slicewise
