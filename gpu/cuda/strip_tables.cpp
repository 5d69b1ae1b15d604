#include "gpu/cuda/strip_tables.h"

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

template <class Real>
struct ColumnTables {
    std::vector<StripSource> sources;
    std::vector<Quad<int>> offsets;
    std::vector<Quad<Real>> weights;

    void addStrip(const StripProblem& problem, int left)
    {
        const AxisTaps& taps = problem.horizontal;
        const int samples = problem.out.samples;
        const int halo = haloOf(problem.output);
        const std::size_t begin = offsets.size();
        int lowest = std::numeric_limits<int>::max();
        int highest = 0;
        for (int tap = 0; tap < taps.count; ++tap) {
            for (int lane = 0; lane < warpLanes; ++lane) {
                Quad<int>& columns = offsets.emplace_back();
                Quad<Real>& columnWeights = weights.emplace_back();
                for (int i = 0; i < 4; ++i) {
                    const int wanted = std::clamp(left + 4 * (lane - halo) + i, left - halo,
                                                  left + stripColumns(halo) - 1 + halo);
                    const int element = resizedPosition(wanted, problem.out.rowElements(),
                                                        taps.outputSize() * samples);
                    const int pixel = element / samples;
                    const int column =
                        mirrorIndex(taps.first[pixel] + tap, taps.sourceSize) * samples
                        + element % samples;
                    columns.values[i] = column;
                    columnWeights.values[i] = static_cast<Real>(taps.weight(pixel, tap));
                    lowest = std::min(lowest, column);
                    highest = std::max(highest, column);
                }
            }
        }
        const int firstColumn = lowest / 4 * 4;
        const int quads = (highest - firstColumn) / 4 + 1;
        sources.push_back({firstColumn, quads, divideUp(1 << inverseBits, quads)});
        for (Quad<int>& columns : std::span(offsets).subspan(begin)) {
            for (int& column : columns.values)
                column = sharedIndexOf(column - firstColumn);
        }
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

template <class Real>
void addRowTables(const StripProblem& problem, StripTables<Real>& tables, DeviceTables& device)
{
    const AxisTaps& taps = problem.vertical;
    const int halo = haloOf(problem.output);
    // The last tile may stop short, but it always works in whole bands.
    const int bands = divideUp(problem.out.height + 2 * halo, bandStep(halo)) + 2 * halo;
    const auto outputsOf = [&](int band) {
        Quad<int> outputs{};
        for (int i = 0; i < bandRows; ++i) {
            outputs.values[i] = resizedPosition(band * bandStep(halo) - halo + i,
                                                problem.out.height, taps.outputSize());
        }
        return outputs;
    };
    for (int band = 0; band < bands; ++band) {
        const auto span = static_cast<int>(rowsUnder(taps, outputsOf(band)).size());
        tables.rowGroups = std::max(tables.rowGroups, divideUp(span, rowsInFlight));
    }

    std::vector<RowGroup> rows;
    std::vector<Quad<Real>> weights;
    for (int band = 0; band < bands; ++band) {
        const Quad<int> outputs = outputsOf(band);
        const std::vector<int> under = rowsUnder(taps, outputs);
        for (int k = 0; k < tables.rowGroups * rowsInFlight; ++k) {
            const bool isPadding = k >= std::ssize(under);
            const int row = isPadding ? under.back() : under[k];
            if (k % rowsInFlight == 0)
                rows.emplace_back();
            rows.back().values[k % rowsInFlight] = mirrorIndex(row, taps.sourceSize);
            Quad<Real>& rowWeights = weights.emplace_back();
            for (int i = 0; i < bandRows; ++i) {
                const int tap = row - taps.first[outputs.values[i]];
                rowWeights.values[i] = !isPadding && tap >= 0 && tap < taps.count
                                           ? static_cast<Real>(taps.weight(outputs.values[i], tap))
                                           : std::numeric_limits<Real>::quiet_NaN();
            }
        }
    }
    tables.rows = device.upload(rows);
    tables.rowWeights = device.upload(weights);
}

} // namespace

template <class Real>
std::optional<StripTables<Real>> makeStripTables(const StripProblem& problem, DeviceTables& device)
{
    if (std::max(problem.horizontal.count, problem.vertical.count) > mostTaps
        || !std::is_sorted(problem.vertical.first.begin(), problem.vertical.first.end()))
        return std::nullopt;

    StripTables<Real> tables;
    tables.taps = problem.horizontal.count;
    const int width = stripColumns(haloOf(problem.output));
    tables.strips = divideUp(problem.out.rowElements(), width);
    const std::size_t bandsAtOnce = problem.output == StripOutput::MagnitudeSum ? 2 : 1;
    ColumnTables<Real> columns;
    for (int strip = 0; strip < tables.strips; ++strip) {
        columns.addStrip(problem, strip * width);
        const int quads = columns.sources.back().quads;
        tables.mostQuads = std::max(tables.mostQuads, std::min<int>(quads, sharedBytesPerWarp));
        if (bandsAtOnce * tables.bandBytes() > sharedBytesPerWarp)
            return std::nullopt;
    }
    for (Quad<int>& offsets : columns.offsets) {
        for (int& offset : offsets.values)
            offset *= sizeof(Quad<Real>);
    }
    tables.sources = device.upload(columns.sources);
    tables.columnOffsets = device.upload(columns.offsets);
    tables.columnWeights = device.upload(columns.weights);
    addRowTables(problem, tables, device);
    return tables;
}

template std::optional<StripTables<float>> makeStripTables(const StripProblem&, DeviceTables&);
template std::optional<StripTables<double>> makeStripTables(const StripProblem&, DeviceTables&);

} // namespace slicewise::cuda
