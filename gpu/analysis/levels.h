#pragma once

#include "gpu/analysis/analyst.h"

namespace slicewise {

struct Levels {
    Tally tally;
    Bins bins;
    std::vector<double> counts; // By Bins::slotOf(). Empty if no value is finite.
    Range<double> limits{0, 1}; // The percentiles, or the whole range if those are equal.
};

// Finds percentiles from histograms, in a few passes over the same planes. If a stray value leaves
// them only a few bins apart, it looks again more closely.
class LevelSearch {
public:
    // So many per cent of the values may lie beyond each limit.
    LevelSearch(SampleRange samples, double percent) : m_samples(samples), m_percent(percent) { }

    void add(Analyst& analyst, const Plane& plane);
    // True if the levels have been found. Otherwise it needs the same planes again.
    bool endPass();

    const Levels& levels() const { return m_levels; }

private:
    void startHistogram(double low, double high);

    SampleRange m_samples;
    double m_percent;
    bool m_isInteger = false;
    int m_pass = 0;
    Levels m_levels;
    Levels m_widest;
};

Levels levelsOf(Analyst& analyst, const Plane& plane, SampleRange samples, double percent);

// Its grey or its three colours, without alpha.
SampleRange colourSamplesOf(const Shape& shape);

} // namespace slicewise
