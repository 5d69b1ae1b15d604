#pragma once

#include "gpu/core/arithmetic.h"
#include <span>

namespace slicewise::cpu {

// Rows of Real are padded to a multiple of this, so no loop has a scalar tail with other rounding.
inline constexpr int widestVector = 16;

// The integer that has as many lanes in a vector as Real.
template <class Real>
using LaneIndex = std::conditional_t<std::is_same_v<Real, float>, std::int32_t, std::int64_t>;

// The horizontal filter of a resize, for every element of a padded output row.
template <class Real>
struct ColumnFilter {
    int count = 0; // A multiple of widestVector.
    int taps = 0;
    int tapStep = 1;
    const LaneIndex<Real>* first = nullptr;
    const Real* weights = nullptr; // [count / widestVector][taps][widestVector]
    bool isDense = false;          // The first taps of a vector of outputs lie within one vector.
    bool doubles = false; // Each pair of outputs has the taps of the pair before, one pixel on.
};

// Operations on whole rows, compiled for each instruction set and chosen when the program runs.
template <class Real>
struct RowOps {
    static constexpr int mostRows = 4;

    int lanes;

    // These take pixels of any type, and touch exactly count of them.
    void (*load)(const std::byte* pixels, PixelType type, int count, Real* row);
    void (*store)(const Real* row, int count, PixelType type, std::byte* pixels);
    // The same for values that the type can hold as they are.
    void (*storeExact)(const Real* row, int count, PixelType type, std::byte* pixels);
    void (*reduce)(const Real* row, int count, Reduction reduction, PixelType type,
                   std::byte* totals);
    void (*addWithCarries)(const Real* row, int count, Real* sums, Real* carries);
    // Adds what storing the row as that type would lose.
    void (*noteLost)(const Real* row, int count, PixelType type, LostValues& lost);

    // These may read and write the padding.
    void (*quantize)(Real* row, int count, Range<Real> range);
    void (*convert)(Real* row, int count, PixelType type); // As if stored, and loaded again.
    void (*markAbove)(Real* row, int count, Real level);
    void (*weighRows)(const Real* const* rows, const Real* weights, int rowCount, bool adds,
                      int count, Real* out);
    // The same filter for so many neighbouring outputs at once, which then share their loads. It
    // takes taps + mostRows - 1 rows, and may touch one vector beyond their padding.
    void (*filterDown)(const Real* const* rows, std::span<const Real> weights, int count,
                       Real* const* out);
    // The taps of output x are the elements x, x + step, and so on.
    void (*filterAcross)(const Real* row, int step, std::span<const Real> weights, int count,
                         Real* out);
    void (*weighColumns)(const Real* row, const ColumnFilter<Real>& filter, Real* out);

    using Rows = const Real* [3];

    // Three rows, which start one pixel to the left of the first output.
    struct Around {
        const void* rows[3];
        const std::byte*
            coming; // Pixels that will be read soon, at least as many bytes as a row has.
    };

    // These return whether any square was lost (see isSquareLost), which spoils their results.
    struct Sobel {
        bool (*magnitude)(const Around& rows, int count, Real* out);
        bool (*threshold)(const Around& rows, int count, Real limit, Real* out);
        // Squares, and |gx| - |gy|.
        bool (*gradients)(const Around& rows, int count, Real* squares, Real* leanings);
        // The sum is not finite if any square is not.
        bool (*sumOfSquares)(const Around& rows, int count, double& sum);
    };

    Sobel sobel = {}; // For rows of Real.
    // For rows of that type as they are, which are quicker to read. Null if it has none.
    const Sobel* (*sobelOfPixels)(PixelType type) = nullptr;
    // Each wideSquare(), and |gx| - |gy|. It is slow, and writes just count of each.
    void (*wideGradients)(const Around& rows, int count, double* squares,
                          double* leanings) = nullptr;
    // The rows are of squares, and start at the first output.
    void (*thin)(const Rows& squares, const Real* leanings, int count, Real limit,
                 Real* out) = nullptr;
};

struct InstructionSet {
    const char* name;
    RowOps<float> floats;
    RowOps<double> doubles;
};

// The best that this processor has.
const InstructionSet& instructionSet();

template <class Real>
const RowOps<Real>& rowOps()
{
    if constexpr (std::is_same_v<Real, float>)
        return instructionSet().floats;
    else
        return instructionSet().doubles;
}

} // namespace slicewise::cpu
