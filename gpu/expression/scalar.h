#pragma once

#include "gpu/expression/stencil.h"

#include <cmath>

namespace slicewise {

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
