#include "gpu/steps/resize/cuda/strip_tables.h"

#include <algorithm>

namespace slicewise::cuda {
namespace {

constexpr int mostTaps = 64;

// The position in the resized plane that output position `wanted` stands for. Outside the plane
// that is the nearest one inside, which is what a replicated border needs.
int resizedPosition(int wanted, int outputSize, int resizedSize)
{
    const int rim = (resizedSize - outputSize) / 2;
    return std::clamp(wanted + rim, 0, resizedSize - 1);
}

// Offsets are source columns until placeInSharedMemory().
template <class Real>
struct ColumnTables {
    std::vector<StripSource> sources;
    std::vector<Quad<int>> offsets;
    std::vector<Quad<Real>> weights;
    std::vector<TapWindow> windows;
    std::vector<Quad<Real>> windowWeights;
    int mostShift = 0;
    bool fitsWindows;

    explicit ColumnTables(const StripProblem& problem)
        : fitsWindows(problem.out.samples == 1 && problem.horizontal.count <= 4)
    {
    }

    void addStrip(const StripProblem& problem, int left)
    {
        const AxisTaps& taps = problem.horizontal;
        const int samples = problem.out.samples;
        const int halo = haloOf(problem.output);
        const std::size_t begin = offsets.size();
        offsets.resize(begin + std::size_t(taps.count) * warpLanes);
        weights.resize(offsets.size());
        int lowest = std::numeric_limits<int>::max();
        int highest = 0;
        for (int lane = 0; lane < warpLanes; ++lane) {
            Quad<int> pixels{};
            for (int i = 0; i < 4; ++i) {
                const int wanted = std::clamp(left + 4 * (lane - halo) + i, left - halo,
                                              left + stripColumns(halo) - 1 + halo);
                const int element =
                    resizedPosition(wanted, problem.out.rowElements(), taps.outputSize() * samples);
                const int pixel = pixels.values[i] = element / samples;
                for (int tap = 0; tap < taps.count; ++tap) {
                    const int column =
                        mirrorIndex(taps.first[pixel] + tap, taps.sourceSize) * samples
                        + element % samples;
                    const std::size_t entry = begin + std::size_t(tap) * warpLanes + lane;
                    offsets[entry].values[i] = column;
                    weights[entry].values[i] = static_cast<Real>(taps.weight(pixel, tap));
                    lowest = std::min(lowest, column);
                    highest = std::max(highest, column);
                }
            }
            if (fitsWindows)
                addWindow(taps, pixels, begin + lane);
        }
        const int firstColumn = lowest / 4 * 4;
        const int quads = (highest - firstColumn) / 4 + 1;
        sources.push_back({firstColumn, quads, divideUp(1 << inverseBits, quads)});
    }

    void addWindow(const AxisTaps& taps, const Quad<int>& pixels, std::size_t entry)
    {
        windowWeights.resize(weights.size());
        TapWindow& window = windows.emplace_back();
        const int first = taps.first[pixels.values[0]];
        // A place that is no tap is loaded all the same, so it must be in the strip.
        std::ranges::fill(window.offsets, mirrorIndex(first, taps.sourceSize));
        for (int i = 0; i < 4; ++i) {
            const int shift = taps.first[pixels.values[i]] - first;
            fitsWindows = fitsWindows && shift >= 0 && shift <= i;
            if (!fitsWindows)
                return;
            window.shifts |= shift << 8 * i;
            mostShift = std::max(mostShift, shift);
            for (int tap = 0; tap < taps.count; ++tap) {
                window.offsets[shift + tap] = mirrorIndex(first + shift + tap, taps.sourceSize);
                windowWeights[entry + (shift + tap) % taps.count * warpLanes].values[i] =
                    weights[entry + tap * warpLanes].values[i];
            }
        }
    }

    void placeInSharedMemory()
    {
        const auto place = [&](std::span<int> columns, std::size_t strip) {
            for (int& column : columns)
                column = sharedIndexOf(column - sources[strip].firstColumn) * sizeof(Quad<Real>);
        };
        for (std::size_t i = 0; i < offsets.size(); ++i)
            place(offsets[i].values, i / (offsets.size() / sources.size()));
        for (std::size_t i = 0; i < windows.size(); ++i)
            place(windows[i].offsets, i / warpLanes);
    }
};

// The unmirrored source rows that any row of a band needs, in rising order.
std::vector<int> rowsUnder(const AxisTaps& taps, const Quad<int>& outputs)
{
    std::vector<int> rows;
    for (const int output : outputs.values) {
        const int first = taps.first[output];
        for (int row = rows.empty() ? first : std::max(first, rows.back() + 1);
             row < first + taps.count; ++row)
            rows.push_back(row);
    }
    return rows;
}

// Sets the counts of the row tables, and returns their contents.
template <class Real>
std::vector<RowGroup<Real>> makeRowTables(const StripProblem& problem, StripTables<Real>& tables)
{
    const AxisTaps& taps = problem.vertical;
    const int halo = haloOf(problem.output);
    // The last tile may stop short, but it always works in whole bands.
    tables.bands = divideUp(problem.out.height, bandRows) + halo;
    const int bands = (1 + halo) * tables.bands;
    const auto outputsOf = [&](int band) {
        const int top = band % tables.bands * bandRows + band / tables.bands * 2 - halo;
        Quad<int> outputs{};
        for (int i = 0; i < bandRows; ++i)
            outputs.values[i] = resizedPosition(top + i, problem.out.height, taps.outputSize());
        return outputs;
    };
    for (int band = 0; band < bands; ++band) {
        const auto span = static_cast<int>(rowsUnder(taps, outputsOf(band)).size());
        tables.rowGroups = std::max(tables.rowGroups, divideUp(span, rowsInFlight));
    }

    std::vector<RowGroup<Real>> groups;
    for (int band = 0; band < bands; ++band) {
        const Quad<int> outputs = outputsOf(band);
        const std::vector<int> under = rowsUnder(taps, outputs);
        for (int k = 0; k < tables.rowGroups * rowsInFlight; ++k) {
            const bool isPadding = k >= std::ssize(under);
            const int row = isPadding ? under.back() : under[k];
            if (k % rowsInFlight == 0)
                groups.emplace_back();
            groups.back().rows.values[k % rowsInFlight] = mirrorIndex(row, taps.sourceSize);
            Quad<Real>& weights = groups.back().weights[k % rowsInFlight];
            for (int i = 0; i < bandRows; ++i) {
                const int tap = row - taps.first[outputs.values[i]];
                weights.values[i] = !isPadding && tap >= 0 && tap < taps.count
                                        ? static_cast<Real>(taps.weight(outputs.values[i], tap))
                                        : std::numeric_limits<Real>::quiet_NaN();
            }
        }
    }
    return groups;
}

} // namespace

template <class Real>
std::optional<StripTables<Real>> makeStripTables(const StripProblem& problem, TableStore& device)
{
    if (std::max(problem.horizontal.count, problem.vertical.count) > mostTaps
        || !std::is_sorted(problem.vertical.first.begin(), problem.vertical.first.end()))
        return std::nullopt;

    StripTables<Real> tables;
    tables.taps = problem.horizontal.count;
    const int width = stripColumns(haloOf(problem.output));
    tables.strips = divideUp(problem.out.rowElements(), width);
    const int bandsAtOnce = problem.output == StripOutput::MagnitudeSum ? sumTileBands : 1;
    const std::vector<RowGroup<Real>> rows = makeRowTables(problem, tables);
    const int leastTableBytes = (1 + haloOf(problem.output)) * tables.rowTableBytes();
    ColumnTables<Real> columns(problem);
    for (int strip = 0; strip < tables.strips; ++strip) {
        columns.addStrip(problem, strip * width);
        const int quads = columns.sources.back().quads;
        // The cap only keeps bandBytes() from overflowing: such a strip is refused anyway.
        tables.mostQuads = std::max(tables.mostQuads, std::min<int>(quads, sharedBytesPerWarp));
        if (bandsAtOnce * tables.bandBytes() + leastTableBytes > sharedBytesPerWarp)
            return std::nullopt;
    }
    columns.placeInSharedMemory();
    if (columns.fitsWindows) {
        tables.mostShift = columns.mostShift;
        tables.windows = device.upload(columns.windows);
        tables.windowWeights = device.upload(columns.windowWeights);
    }
    tables.sources = device.upload(columns.sources);
    tables.columnOffsets = device.upload(columns.offsets);
    tables.columnWeights = device.upload(columns.weights);
    tables.rows = device.upload(rows);
    return tables;
}

template std::optional<StripTables<float>> makeStripTables(const StripProblem&, TableStore&);
template std::optional<StripTables<double>> makeStripTables(const StripProblem&, TableStore&);

} // namespace slicewise::cuda
