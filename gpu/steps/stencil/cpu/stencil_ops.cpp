#include "gpu/steps/stencil/cpu/stencil_ops.h"

#include "gpu/cpu/row_ops.h"
#include "gpu/expression/scalar.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/steps/stencil/cpu/stencil_ops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slicewise::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Op = Stencil::Op;

template <class Real>
struct Operands {
    using Tag = hn::CappedTag<Real, widestVector>;

    const Real* a;
    const Real* b;
    int count;
    Real* out;

    template <class Operation>
    HWY_INLINE void apply(Operation operation) const
    {
        const Tag d;
        for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d)))
            hn::StoreU(operation(hn::LoadU(d, a + x), hn::LoadU(d, b + x)), d, out + x);
    }

    template <class Test>
    HWY_INLINE void compare(Test test) const
    {
        apply([test](auto u, auto v)
                  HWY_ATTR { return hn::IfThenElseZero(test(u, v), hn::Set(Tag(), 1)); });
    }

    // Highway's functions hold only within a range. Each pixel outside it gets the library's value.
    template <class Function>
    HWY_INLINE void applyWithin(Range<Real> range, Op op, Function function) const
    {
        apply([=](auto u, auto) HWY_ATTR {
            const Tag d;
            const auto isInside =
                hn::And(hn::Ge(u, hn::Set(d, range.low)), hn::Le(u, hn::Set(d, range.high)));
            const auto fast = hn::IfThenElse(isInside, function(u), u);
            if (hn::AllTrue(d, isInside))
                return fast;
            Real given[widestVector];
            Real values[widestVector];
            hn::StoreU(u, d, given);
            hn::StoreU(fast, d, values);
            for (std::size_t i = 0; i < hn::Lanes(d); ++i) {
                if (!(given[i] >= range.low && given[i] <= range.high))
                    values[i] = applyToScalars(op, given[i], given[i]);
            }
            return hn::LoadU(d, values);
        });
    }
};

template <class Real>
void applyTo(Op op, const Operands<Real> rows)
{
    using Limits = std::numeric_limits<Real>;
    using Tag = typename Operands<Real>::Tag;
    switch (op) {
    case Op::Negate:
        return rows.apply([](auto u, auto) HWY_ATTR { return hn::Neg(u); });
    case Op::Square:
        return rows.apply([](auto u, auto) HWY_ATTR { return hn::Mul(u, u); });
    case Op::Abs:
        return rows.apply([](auto u, auto) HWY_ATTR { return hn::Abs(u); });
    case Op::Sqrt:
        return rows.apply([](auto u, auto) HWY_ATTR { return hn::Sqrt(u); });
    case Op::Exp:
        return rows.applyWithin({-80, 80}, op, [](auto u) HWY_ATTR { return hn::Exp(Tag(), u); });
    case Op::Log:
        return rows.applyWithin({Limits::min(), Limits::max()}, op,
                                [](auto u) HWY_ATTR { return hn::Log(Tag(), u); });
    case Op::Sin:
        return rows.applyWithin({-1000, 1000}, op,
                                [](auto u) HWY_ATTR { return hn::Sin(Tag(), u); });
    case Op::Cos:
        return rows.applyWithin({-1000, 1000}, op,
                                [](auto u) HWY_ATTR { return hn::Cos(Tag(), u); });
    case Op::Floor:
        return rows.apply([](auto u, auto) HWY_ATTR { return hn::Floor(u); });
    case Op::Ceil:
        return rows.apply([](auto u, auto) HWY_ATTR { return hn::Ceil(u); });
    case Op::Add:
        return rows.apply([](auto u, auto v) HWY_ATTR { return hn::Add(u, v); });
    case Op::Subtract:
        return rows.apply([](auto u, auto v) HWY_ATTR { return hn::Sub(u, v); });
    case Op::Multiply:
        return rows.apply([](auto u, auto v) HWY_ATTR { return hn::Mul(u, v); });
    case Op::Divide:
        return rows.apply([](auto u, auto v) HWY_ATTR { return hn::Div(u, v); });
    case Op::Min: // These two skip NaN.
        return rows.apply([](auto u, auto v) HWY_ATTR {
            return hn::IfThenElse(hn::Or(hn::Lt(v, u), hn::IsNaN(u)), v, u);
        });
    case Op::Max:
        return rows.apply([](auto u, auto v) HWY_ATTR {
            return hn::IfThenElse(hn::Or(hn::Gt(v, u), hn::IsNaN(u)), v, u);
        });
    case Op::Less:
        return rows.compare([](auto u, auto v) HWY_ATTR { return hn::Lt(u, v); });
    case Op::LessOrEqual:
        return rows.compare([](auto u, auto v) HWY_ATTR { return hn::Le(u, v); });
    case Op::Greater:
        return rows.compare([](auto u, auto v) HWY_ATTR { return hn::Gt(u, v); });
    case Op::GreaterOrEqual:
        return rows.compare([](auto u, auto v) HWY_ATTR { return hn::Ge(u, v); });
    case Op::Equal:
        return rows.compare([](auto u, auto v) HWY_ATTR { return hn::Eq(u, v); });
    case Op::Unequal: // Highway's Ne is false for NaN.
        return rows.compare([](auto u, auto v) HWY_ATTR { return hn::Not(hn::Eq(u, v)); });
    default: // Those that Highway lacks.
        for (int x = 0; x < rows.count; ++x)
            rows.out[x] = applyToScalars(op, rows.a[x], rows.b[x]);
    }
}

} // namespace

void applyToFloats(Op op, const float* a, const float* b, int count, float* out)
{
    applyTo<float>(op, {a, b, count, out});
}

void applyToDoubles(Op op, const double* a, const double* b, int count, double* out)
{
    applyTo<double>(op, {a, b, count, out});
}

} // namespace slicewise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicewise::cpu {

HWY_EXPORT(applyToFloats);  // NOLINT(readability-identifier-naming): Highway makes the name.
HWY_EXPORT(applyToDoubles); // NOLINT(readability-identifier-naming)

void applyToRows(Stencil::Op op, const float* a, const float* b, int count, float* out)
{
    HWY_DYNAMIC_DISPATCH(applyToFloats)(op, a, b, count, out);
}

void applyToRows(Stencil::Op op, const double* a, const double* b, int count, double* out)
{
    HWY_DYNAMIC_DISPATCH(applyToDoubles)(op, a, b, count, out);
}

} // namespace slicewise::cpu
#endif
