#include "gpu/steps/threshold/otsu.h"

#include "gpu/analysis/operations.h"
#include "gpu/recipe/planner.h"
#include "gpu/steps/gray/gray.h"
#include "gpu/steps/threshold/threshold.h"

namespace slicewise {
namespace {

// What is known is the two extremes, then the output of FineCountOp, and at last the level alone.
bool areExtremes(std::span<const double> known)
{
    return known.size() == 2;
}

FineBins binsFor(PixelType type, std::span<const double> extremes)
{
    if (sizeOf(type) <= 2)
        return {integerRange<double>(type).low, 1};
    if (!(extremes[0] < extremes[1]))
        return {std::isfinite(extremes[0]) ? extremes[0] : 0, 1};
    const double width = extremes[1] / (FineBins::count - 1) - extremes[0] / (FineBins::count - 1);
    return {extremes[0], isInteger(type)
                             ? std::ceil(width)
                             : std::max(width, std::numeric_limits<double>::denorm_min())};
}

// A small plane is fewer numbers than its counts, so it goes to the host as it is.
void planOtsu(const Step& /*step*/, Planner& planner)
{
    addGray(planner);
    const Shape in = planner.shape();
    if (sizeOf(in.type) > 2 && !areExtremes(planner.findings()))
        planner.add(TallyOp{}, TallyOp::outputFor(in));
    else if (in.elements() >= FineCountOp::output.elements())
        planner.add(FineCountOp{binsFor(in.type, planner.findings())}, FineCountOp::output);
}

void addToOtsu(const Plane& numbers, std::span<const double> earlier, std::vector<double>& known)
{
    const bool areCounts = numbers.shape == FineCountOp::output;
    if (!areCounts && sizeOf(numbers.shape.type) > 2 && !areExtremes(earlier))
        return addExtremes(numbers, known);
    known.resize(FineCountOp::output.elements());
    if (!areCounts)
        return FineCountOp{binsFor(numbers.shape.type, earlier)}.addOnHost(numbers, known.data());
    const double* row = numbers.row<double>(0);
    std::transform(row, row + FineBins::count, known.begin(), known.begin(), std::plus());
    std::copy_n(row + FineBins::count, 2, known.begin() + FineBins::count);
}

// The cut that gives the two sides the largest variance between them. Where that is a run of empty
// bins, it lies in the middle of those, as in graythresh. Of a single value it is that value's bin.
double bestCutIn(std::span<const double> counts)
{
    double total = 0;
    double moment = 0;
    for (int bin = 0; bin < FineBins::count; ++bin) {
        total += counts[bin];
        moment += counts[bin] * bin;
    }
    double below = 0;
    double momentBelow = 0;
    double best = 0;
    double first = total > 0 ? moment / total : 0;
    double last = first;
    for (int bin = 0; bin < FineBins::count; ++bin) {
        below += counts[bin];
        momentBelow += counts[bin] * bin;
        if (below == 0 || below == total)
            continue;
        const double distance = (moment - momentBelow) / (total - below) - momentBelow / below;
        if (const double variance = below * (total - below) * distance * distance;
            variance > best) {
            best = variance;
            first = last = bin;
        } else if (counts[bin] == 0 && last == bin - 1) {
            last = bin;
        }
    }
    return (first + last) / 2;
}

void concludeOtsu(std::vector<double>& known)
{
    if (areExtremes(known))
        return;
    const double half =
        bestCutIn(known) / 2 * known[FineBins::count + 1]; // A whole could overflow.
    known = {known[FineBins::count] + half + half};
}

} // namespace

PrepassRules otsuPrepass()
{
    return {planOtsu, addToOtsu,
            [](std::span<const double> known) { return Value(otsuLevelIn(known)); }, concludeOtsu,
            areExtremes};
}

double otsuLevelIn(std::span<const double> findings)
{
    return findings.size() == 1 ? findings[0] : 0;
}

} // namespace slicewise
