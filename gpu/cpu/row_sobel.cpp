// The operations of RowOps that find edges.

#include "gpu/cpu/row_ops.h"

#include <numeric>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/row_sobel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slicewise::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using Tag = hn::CappedTag<Real, widestVector>;
template <class Real>
using Vector = hn::Vec<Tag<Real>>;

template <class Real>
using Around = typename RowOps<Real>::Around;

// Calls use(x, gx, gy, squared) for each vector. Differences come first, as on the GPU. Integers
// have the same gradients in their own arithmetic. Returns whether any square was lost.
template <class Real, class Pixel, class Use>
HWY_INLINE bool forEachGradient(const Around<Real>& around, int count, Use use)
{
    const Tag<Real> d;
    const hn::RebindToSigned<Tag<Real>> di;
    const auto* const above = static_cast<const Pixel*>(around.rows[0]);
    const auto* const middle = static_cast<const Pixel*>(around.rows[1]);
    const auto* const below = static_cast<const Pixel*>(around.rows[2]);
    const std::byte* const coming = around.coming;
    const auto load = [&](const Pixel* pixels) HWY_ATTR {
        if constexpr (std::is_integral_v<Pixel>)
            return hn::PromoteTo(di, hn::LoadU(hn::Rebind<Pixel, Tag<Real>>(), pixels));
        else
            return hn::LoadU(d, pixels);
    };
    const auto twicePlus = [&](auto twice, auto once) HWY_ATTR {
        if constexpr (std::is_integral_v<Pixel>)
            return hn::ConvertTo(d, hn::Add(hn::Add(twice, twice), once));
        else
            return hn::MulAdd(hn::Set(d, Real(2)), twice, once);
    };
    const auto smallest = hn::Set(d, std::numeric_limits<Real>::min());
    const auto largest = hn::Set(d, std::numeric_limits<Real>::max());
    auto lostGradients = hn::Zero(d); // The bits of all whose squares are not normal numbers.
    for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
        const auto aboveLeft = load(above + x);
        const auto aboveRight = load(above + x + 2);
        const auto belowLeft = load(below + x);
        const auto belowRight = load(below + x + 2);
        const auto gx =
            twicePlus(hn::Sub(load(middle + x + 2), load(middle + x)),
                      hn::Add(hn::Sub(aboveRight, aboveLeft), hn::Sub(belowRight, belowLeft)));
        const auto gy =
            twicePlus(hn::Sub(load(below + x + 1), load(above + x + 1)),
                      hn::Add(hn::Sub(belowLeft, aboveLeft), hn::Sub(belowRight, aboveRight)));
        const auto squared = hn::MulAdd(gx, gx, hn::Mul(gy, gy));
        use(x, gx, gy, squared);
        if constexpr (std::is_integral_v<Pixel>) {
            __builtin_prefetch(coming + x * sizeof(Pixel));
        } else if constexpr (std::is_same_v<Real, float>) {
            const auto isOutside = hn::Or(hn::Lt(squared, smallest), hn::Gt(squared, largest));
            lostGradients = hn::Or(lostGradients, hn::IfThenElseZero(isOutside, hn::Or(gx, gy)));
        }
    }
    return !hn::AllTrue(d, hn::Eq(lostGradients, hn::Zero(d)));
}

constexpr int storesAhead = 512;

template <class Real, class Pixel>
bool magnitude(const Around<Real>& rows, int count, Real* out)
{
    return forEachGradient<Real, Pixel>(rows, count,
                                        [out](int x, auto, auto, Vector<Real> squared) HWY_ATTR {
                                            // The row is often the result's own, and not yet in the
                                            // cache.
                                            __builtin_prefetch(out + x + storesAhead, 1);
                                            hn::StoreU(hn::Sqrt(squared), Tag<Real>(), out + x);
                                        });
}

template <class Real, class Pixel>
bool threshold(const Around<Real>& rows, int count, Real limit, Real* out)
{
    return forEachGradient<Real, Pixel>(
        rows, count, [=](int x, auto, auto, Vector<Real> squared) HWY_ATTR {
            const Tag<Real> d;
            hn::StoreU(
                hn::IfThenElseZero(hn::Gt(squared, hn::Set(d, limit)), hn::Set(d, Real(255))), d,
                out + x);
        });
}

template <class Real, class Pixel>
bool gradients(const Around<Real>& rows, int count, Real* squares, Real* leanings)
{
    return forEachGradient<Real, Pixel>(
        rows, count, [=](int x, Vector<Real> gx, Vector<Real> gy, Vector<Real> squared) HWY_ATTR {
            const Tag<Real> d;
            const auto across = hn::Abs(gx);
            const auto down = hn::Abs(gy);
            hn::StoreU(squared, d, squares + x);
            // Two infinities are a tie too, although their difference is NaN.
            hn::StoreU(hn::IfThenZeroElse(hn::Eq(across, down), hn::Sub(across, down)), d,
                       leanings + x);
        });
}

template <class Real, class Pixel>
bool sumOfSquares(const Around<Real>& rows, int count, double& sum)
{
    constexpr int piece = 256;
    constexpr int apart = 16; // So many sums, which do not wait for each other.
    std::array<double, apart> sums{};
    bool hasLost = false;
    for (int first = 0; first < count; first += piece) {
        const int length = std::min(piece, count - first);
        const auto from = [&](int row) {
            return static_cast<const Pixel*>(rows.rows[row]) + first;
        };
        alignas(64) Real squares[piece];
        hasLost |= forEachGradient<Real, Pixel>(
            {{from(0), from(1), from(2)},
             rows.coming + (std::is_integral_v<Pixel> ? first * sizeof(Pixel) : 0)},
            length, [&](int x, auto, auto, Vector<Real> squared) HWY_ATTR {
                hn::Store(squared, Tag<Real>(), squares + x);
            });
        std::fill(squares + length, squares + roundUp(length, 4 * apart), Real(0));
        // Four are added before they are widened, which is still exact for 8-bit pixels.
        for (const Real* four = squares; four < squares + length; four += 4 * apart) {
            for (int i = 0; i < apart; ++i)
                sums[i] +=
                    (four[i] + four[apart + i]) + (four[2 * apart + i] + four[3 * apart + i]);
        }
    }
    sum = std::accumulate(sums.begin(), sums.end(), 0.0);
    return hasLost;
}

template <class Real>
void wideGradients(const Around<Real>& rows, int count, double* squares, double* leanings)
{
    forEachGradient<Real, Real>(
        rows, count, [=](int x, Vector<Real> gx, Vector<Real> gy, Vector<Real> squared) HWY_ATTR {
            const Tag<Real> d;
            Real xs[widestVector];
            Real ys[widestVector];
            Real narrow[widestVector];
            hn::StoreU(hn::Abs(gx), d, xs);
            hn::StoreU(hn::Abs(gy), d, ys);
            hn::StoreU(squared, d, narrow);
            for (int i = 0; i < std::min(static_cast<int>(hn::Lanes(d)), count - x); ++i) {
                squares[x + i] = wideSquare(xs[i], ys[i], narrow[i]);
                leanings[x + i] = xs[i] == ys[i] ? 0 : xs[i] - ys[i];
            }
        });
}

template <class Real>
void thin(const typename RowOps<Real>::Rows& squares, const Real* leanings, int count, Real limit,
          Real* out)
{
    const Tag<Real> d;
    for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
        const auto own = hn::LoadU(d, squares[1] + x);
        const auto leaning = hn::LoadU(d, leanings + x);
        const auto across = hn::And(hn::Ge(leaning, hn::Zero(d)),
                                    hn::And(hn::Le(hn::LoadU(d, squares[1] + x - 1), own),
                                            hn::Gt(own, hn::LoadU(d, squares[1] + x + 1))));
        const auto down = hn::And(hn::Le(leaning, hn::Zero(d)),
                                  hn::And(hn::Le(hn::LoadU(d, squares[0] + x), own),
                                          hn::Gt(own, hn::LoadU(d, squares[2] + x))));
        const auto isEdge = hn::And(hn::Gt(own, hn::Set(d, limit)), hn::Or(across, down));
        hn::StoreU(hn::IfThenElseZero(isEdge, hn::Set(d, Real(255))), d, out + x);
    }
}

template <class Real, class Pixel>
typename RowOps<Real>::Sobel sobelOps()
{
    return {magnitude<Real, Pixel>, threshold<Real, Pixel>, gradients<Real, Pixel>,
            sumOfSquares<Real, Pixel>};
}

template <class Real>
const typename RowOps<Real>::Sobel* sobelOfPixels(PixelType type)
{
    if constexpr (std::is_same_v<Real, float>) {
        static const std::array ops{sobelOps<Real, std::uint8_t>(), sobelOps<Real, std::int8_t>(),
                                    sobelOps<Real, std::uint16_t>(),
                                    sobelOps<Real, std::int16_t>()};
        return sizeOf(type) <= 2 ? &ops.at(static_cast<std::size_t>(type)) : nullptr;
    } else {
        return nullptr;
    }
}

template <class Real>
void addSobelTo(RowOps<Real>& ops)
{
    ops.sobel = sobelOps<Real, Real>();
    ops.sobelOfPixels = sobelOfPixels<Real>;
    ops.wideGradients = wideGradients<Real>;
    ops.thin = thin<Real>;
}

} // namespace

void addSobel(InstructionSet& set)
{
    addSobelTo(set.floats);
    addSobelTo(set.doubles);
}

} // namespace slicewise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
