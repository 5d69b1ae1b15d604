#pragma once

// A card that drives a display freezes it during a launch, and kills one that takes a few seconds.
// So long work goes out in parts, which change no bit of the result.

#include "gpu/core/plane.h"

#include <algorithm>
#include <limits>

namespace slicewise::cuda {

// A rough count of the instructions that some work takes, over all its threads.
struct Effort {
    double instructions = 0;
    bool isInDouble = false;

    Effort times(double count) const { return {instructions * count, isInDouble}; }
};

// How much one launch may do.
class LaunchBudget {
public:
    // A thread of a reduction visits every plane in turn, which takes time however small they are.
    static constexpr int mostPlanesFolded = 4096;

    LaunchBudget() = default; // This one has no limit.

    LaunchBudget(double instructions, double doubleSlowdown)
        : m_instructions(instructions), m_doubleSlowdown(doubleSlowdown)
    {
    }

    // About 25 ms of a card whose float64 is so many times slower than its float32.
    static LaunchBudget ofCard(int multiprocessors, int doubleSlowdown)
    {
        return {5e9 * multiprocessors, static_cast<double>(doubleSlowdown)};
    }

    // Calls launch(begin, end) for runs of the items: the fewest that fit, and even ones. A run has
    // at least one item, and at most the longest.
    template <class Launch>
    void forEachRun(int items, Effort ofEach, Launch launch,
                    int longest = std::numeric_limits<int>::max()) const
    {
        const double cost = ofEach.instructions * (ofEach.isInDouble ? m_doubleSlowdown : 1);
        const auto fitting =
            static_cast<long>(std::clamp<double>(m_instructions / cost, 1, longest));
        const long runs = divideUp<long>(items, fitting);
        for (long run = 0; run < runs; ++run)
            launch(static_cast<int>(items * run / runs),
                   static_cast<int>(items * (run + 1) / runs));
    }

    // Calls launch(in, out) for parts of a batch. One output for many inputs is a running total.
    template <class Launch>
    void forEachPart(const Batch& in, const Batch& out, Effort ofPlane, Launch launch) const
    {
        const bool folds = out.count < in.count;
        const auto launchRun = [&](int begin, int end) {
            launch(in.part(begin, end - begin), folds ? out : out.part(begin, end - begin));
        };
        forEachRun(in.count, ofPlane, launchRun, folds ? mostPlanesFolded : in.count);
    }

private:
    double m_instructions = std::numeric_limits<double>::infinity();
    double m_doubleSlowdown = 1;
};

} // namespace slicewise::cuda
