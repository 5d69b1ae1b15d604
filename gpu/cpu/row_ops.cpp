#include "gpu/cpu/row_ops.h"

#include <cstring>

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/cpu/row_ops.cpp"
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

// The loops over pixels of other types are plain, and left to the compiler to vectorise.
template <class Pixel, class Real>
HWY_NOINLINE void loadAs(const std::byte* pixels, int count, Real* HWY_RESTRICT row)
{
    const auto* typed = reinterpret_cast<const Pixel*>(pixels);
    for (int x = 0; x < count; ++x)
        row[x] = static_cast<Real>(typed[x]);
}

template <class Pixel, class Real>
HWY_NOINLINE void storeAs(const Real* HWY_RESTRICT row, int count, std::byte* pixels)
{
    auto* typed = reinterpret_cast<Pixel*>(pixels);
    for (int x = 0; x < count; ++x)
        typed[x] = convertPixel<Pixel>(row[x]);
}

template <class Pixel, class Real>
HWY_NOINLINE void storeExactAs(const Real* HWY_RESTRICT row, int count, std::byte* pixels)
{
    auto* typed = reinterpret_cast<Pixel*>(pixels);
    for (int x = 0; x < count; ++x)
        typed[x] = static_cast<Pixel>(row[x]);
}

template <class Pixel, class Real>
HWY_NOINLINE void convertAs(Real* row, int count)
{
    for (int x = 0; x < count; ++x)
        row[x] = static_cast<Real>(convertPixel<Pixel>(row[x]));
}

template <class Pixel, Reduction Kind, class Real>
HWY_NOINLINE void reduceAs(const Real* HWY_RESTRICT row, int count, std::byte* totals)
{
    auto* typed = reinterpret_cast<Pixel*>(totals);
    for (int x = 0; x < count; ++x)
        typed[x] = reducePixel(Kind, typed[x], static_cast<Pixel>(row[x]));
}

template <class Pixel, class Real>
HWY_NOINLINE void noteLostAs(const Real* row, int count, LostValues& lost)
{
    LostValues own = lost; // A local one can stay in registers.
    for (int x = 0; x < count; ++x)
        own.note<Pixel>(row[x]);
    lost = own;
}

template <class Real>
void load(const std::byte* pixels, PixelType type, int count, Real* row)
{
    visitType(type, [](auto pixel) { return &loadAs<decltype(pixel), Real>; })(pixels, count, row);
}

template <class Real>
void store(const Real* row, int count, PixelType type, std::byte* pixels)
{
    visitType(type, [](auto pixel) { return &storeAs<decltype(pixel), Real>; })(row, count, pixels);
}

template <class Real>
void storeExact(const Real* row, int count, PixelType type, std::byte* pixels)
{
    visitType(type, [](auto pixel) { return &storeExactAs<decltype(pixel), Real>; })(row, count,
                                                                                     pixels);
}

template <class Real>
void convert(Real* row, int count, PixelType type)
{
    visitType(type, [](auto pixel) { return &convertAs<decltype(pixel), Real>; })(row, count);
}

template <class Real>
void markAbove(Real* row, int count, Real level)
{
    for (int x = 0; x < count; ++x)
        row[x] = row[x] > level ? 255 : 0;
}

template <class Real>
void reduce(const Real* row, int count, Reduction reduction, PixelType type, std::byte* totals)
{
    visitType(type, [reduction](auto pixel) {
        using Pixel = decltype(pixel);
        if (reduction == Reduction::Max)
            return &reduceAs<Pixel, Reduction::Max, Real>;
        if (reduction == Reduction::Min)
            return &reduceAs<Pixel, Reduction::Min, Real>;
        return &reduceAs<Pixel, Reduction::Sum, Real>;
    })(row, count, totals);
}

template <class Real>
void addWithCarries(const Real* HWY_RESTRICT row, int count, Real* HWY_RESTRICT sums,
                    Real* HWY_RESTRICT carries)
{
    for (int x = 0; x < count; ++x) {
        Real carry = carries[x]; // With a copy, the store has no condition and the loop vectorises.
        addWithCarry(sums[x], carry, row[x]);
        carries[x] = carry;
    }
}

template <class Real>
void noteLost(const Real* row, int count, PixelType type, LostValues& lost)
{
    visitType(type, [](auto pixel) { return &noteLostAs<decltype(pixel), Real>; })(row, count,
                                                                                   lost);
}

template <class Real>
void quantizeRow(Real* HWY_RESTRICT row, int count, Range<Real> range)
{
    for (int x = 0; x < count; ++x)
        row[x] = quantize(row[x], range);
}

template <class Real, int RowCount>
void weighFixedRows(const Real* const* rows, const Real* weights, bool adds, int count, Real* out)
{
    const Tag<Real> d;
    const Real* source[RowCount];
    Real weight[RowCount];
    std::memcpy(source, rows, sizeof(source));
    std::memcpy(weight, weights, sizeof(weight));
    for (int x = 0; x < count; x += static_cast<int>(hn::Lanes(d))) {
        auto sum = adds ? hn::LoadU(d, out + x) : hn::Set(d, Real(-0.0));
        for (int k = 0; k < RowCount; ++k)
            sum = hn::MulAdd(hn::Set(d, weight[k]), hn::LoadU(d, source[k] + x), sum);
        hn::StoreU(sum, d, out + x);
    }
}

template <class Real>
void weighRows(const Real* const* rows, const Real* weights, int rowCount, bool adds, int count,
               Real* out)
{
    constexpr std::array byCount{weighFixedRows<Real, 1>, weighFixedRows<Real, 2>,
                                 weighFixedRows<Real, 3>, weighFixedRows<Real, 4>};
    static_assert(byCount.size() == RowOps<Real>::mostRows);
    byCount[rowCount - 1](rows, weights, adds, count, out);
}

template <class Real>
void filterDown(const Real* const* rows, std::span<const Real> weights, int count, Real* const* out)
{
    constexpr int outputs = RowOps<Real>::mostRows;
    const Tag<Real> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    const auto taps = static_cast<int>(weights.size());
    for (int x = 0; x < count; x += 2 * lanes) {
        Vector<Real> sums[outputs][2];
        for (auto& pair : sums)
            pair[0] = pair[1] = hn::Set(d, Real(-0.0));
        // Source row j is tap j - i of output i.
        const auto add = [&](int j, int first, int last) HWY_ATTR {
            const auto left = hn::LoadU(d, rows[j] + x);
            const auto right = hn::LoadU(d, rows[j] + x + lanes);
            for (int i = first; i <= last; ++i) {
                const auto weight = hn::Set(d, weights[j - i]);
                sums[i][0] = hn::MulAdd(weight, left, sums[i][0]);
                sums[i][1] = hn::MulAdd(weight, right, sums[i][1]);
            }
        };
        for (int j = 0; j < outputs - 1; ++j)
            add(j, 0, j);
        for (int j = outputs - 1; j < taps; ++j)
            add(j, 0, outputs - 1);
        for (int i = 1; i < outputs; ++i)
            add(taps - 1 + i, i, outputs - 1);
        for (int i = 0; i < outputs; ++i) {
            hn::StoreU(sums[i][0], d, out[i] + x);
            hn::StoreU(sums[i][1], d, out[i] + x + lanes);
        }
    }
}

// Returns how many outputs it has made, Vectors at a time.
template <class Real, int Vectors>
HWY_INLINE int filterVectors(const Real* row, int step, std::span<const Real> weights, int count,
                             Real* out)
{
    const Tag<Real> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    int x = 0;
    for (; x + (Vectors - 1) * lanes < count; x += Vectors * lanes) {
        Vector<Real> sums[Vectors];
        for (auto& sum : sums)
            sum = hn::Set(d, Real(-0.0));
        const Real* tap = row + x;
        for (const Real weight : weights) {
            for (int i = 0; i < Vectors; ++i)
                sums[i] = hn::MulAdd(hn::Set(d, weight), hn::LoadU(d, tap + i * lanes), sums[i]);
            tap += step;
        }
        for (int i = 0; i < Vectors; ++i)
            hn::StoreU(sums[i], d, out + x + i * lanes);
    }
    return x;
}

template <class Real>
void filterAcross(const Real* row, int step, std::span<const Real> weights, int count, Real* out)
{
    const int done = filterVectors<Real, 8>(row, step, weights, count, out);
    filterVectors<Real, 1>(row + done, step, weights, count - done, out + done);
}

// Taps of 0 means any number. A dense filter permutes one load, which is far cheaper than a gather.
template <class Real, int Taps, bool Dense>
void weighFixedColumns(const Real* row, const ColumnFilter<Real> filter, unsigned begin, Real* out)
{
    const Tag<Real> d;
    const hn::RebindToSigned<Tag<Real>> di;
    const int taps = Taps > 0 ? Taps : filter.taps;
    for (unsigned x = begin; x < static_cast<unsigned>(filter.count); x += hn::Lanes(d)) {
        const Real* weights =
            filter.weights + std::size_t(x / widestVector * widestVector) * taps + x % widestVector;
        const auto first = hn::LoadU(di, filter.first + x);
        auto sum = hn::Set(d, Real(-0.0));
        if constexpr (Dense) {
            const auto base = filter.first[x];
            const auto lanes = hn::IndicesFromVec(d, hn::Sub(first, hn::Set(di, base)));
            for (int k = 0; k < taps; ++k, weights += widestVector) {
                const auto pixels = hn::TableLookupLanes(hn::LoadU(d, row + base + k), lanes);
                sum = hn::MulAdd(hn::LoadU(d, weights), pixels, sum);
            }
        } else {
            const Real* shifted = row;
            for (int k = 0; k < taps; ++k, weights += widestVector, shifted += filter.tapStep)
                sum = hn::MulAdd(hn::LoadU(d, weights), hn::GatherIndex(d, shifted, first), sum);
        }
        hn::StoreU(sum, d, out + x);
    }
}

// Even and odd outputs are each a plain convolution. Returns how many outputs it has made.
template <class Real, int Taps>
unsigned doubleColumns(const Real* row, const ColumnFilter<Real>& filter, Real* out)
{
    const Tag<Real> d;
    const unsigned step = 2 * hn::Lanes(d);
    const unsigned count = filter.count / step * step;
    Real weights[Taps][2];
    for (int k = 0; k < Taps; ++k)
        std::memcpy(weights[k], filter.weights + k * widestVector, sizeof(weights[k]));
    const Real* const evens = row + filter.first[0];
    const Real* const odds = row + filter.first[1];
    for (std::size_t x = 0; x < count; x += step) {
        auto even = hn::Set(d, Real(-0.0));
        auto odd = even;
        for (int k = 0; k < Taps; ++k) {
            even = hn::MulAdd(hn::Set(d, weights[k][0]), hn::LoadU(d, evens + x / 2 + k), even);
            odd = hn::MulAdd(hn::Set(d, weights[k][1]), hn::LoadU(d, odds + x / 2 + k), odd);
        }
        hn::StoreInterleaved2(even, odd, d, out + x);
    }
    return count;
}

template <class Real>
void weighColumns(const Real* row, const ColumnFilter<Real>& filter, Real* out)
{
    unsigned done = 0;
    if (filter.doubles && filter.taps == 2)
        done = doubleColumns<Real, 2>(row, filter, out);
    else if (filter.doubles && filter.taps == 4)
        done = doubleColumns<Real, 4>(row, filter, out);

    if (!filter.isDense)
        weighFixedColumns<Real, 0, false>(row, filter, done, out);
    else if (filter.taps == 4)
        weighFixedColumns<Real, 4, true>(row, filter, done, out);
    else
        weighFixedColumns<Real, 0, true>(row, filter, done, out);
}

template <class Real>
RowOps<Real> makeOps()
{
    return {static_cast<int>(hn::Lanes(Tag<Real>())),
            load<Real>,
            store<Real>,
            storeExact<Real>,
            reduce<Real>,
            addWithCarries<Real>,
            noteLost<Real>,
            quantizeRow<Real>,
            convert<Real>,
            markAbove<Real>,
            weighRows<Real>,
            filterDown<Real>,
            filterAcross<Real>,
            weighColumns<Real>};
}

} // namespace

void addSobel(InstructionSet& set); // In row_sobel.cpp.

InstructionSet describeTarget()
{
    InstructionSet set{hwy::TargetName(HWY_TARGET), makeOps<float>(), makeOps<double>()};
    addSobel(set);
    return set;
}

} // namespace slicewise::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slicewise::cpu {

HWY_EXPORT(describeTarget); // NOLINT(readability-identifier-naming): Highway makes the name.

const InstructionSet& instructionSet()
{
    static const InstructionSet best = HWY_DYNAMIC_DISPATCH(describeTarget)();
    return best;
}

} // namespace slicewise::cpu
#endif
