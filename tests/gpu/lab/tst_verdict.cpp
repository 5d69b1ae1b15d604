#include "app/report/figures.h"
#include "gpu/lab/verdict.h"
#include "tests/support/environment.h"

#include <numeric>

using namespace slicewise;

namespace {

// Inputs for the wording, not measurements.
LaneResult laneWith(const char* strategy, Estimate wall, double memoryShare, double copyShare = 0)
{
    LaneResult lane;
    lane.strategy = strategyNamed(strategy);
    lane.samples = leastSamples;
    lane.timedSamples = leastTimedSamples;
    lane.wall = wall;
    lane.phases[Phase::Allocate] = lane.phases[Phase::Free] = wall.median * memoryShare / 2;
    lane.phases[Phase::Upload] = wall.median * copyShare;
    lane.phases[Phase::Compute] = wall.median * (1 - memoryShare - copyShare);
    lane.digest = "same";
    return lane;
}

Verdict judgeLanes(std::vector<LaneResult> lanes)
{
    Comparison comparison;
    comparison.slices = 1000;
    comparison.lanes = std::move(lanes);
    return judge(comparison);
}

} // namespace

class TestVerdict : public QObject {
    Q_OBJECT

private slots:
    // The ranks are those in published tables of the sign test.
    void intervalOfTheMedian_data()
    {
        QTest::addColumn<int>("count");
        QTest::addColumn<double>("low");
        QTest::newRow("3") << 3 << 1.0;
        QTest::newRow("10") << 10 << 2.0;
        QTest::newRow("20") << 20 << 6.0;
        QTest::newRow("100") << 100 << 40.0;
    }

    void intervalOfTheMedian()
    {
        QFETCH(int, count);
        QFETCH(double, low);
        std::vector<double> ranks(count);
        std::iota(ranks.rbegin(), ranks.rend(), 1);
        const Estimate estimate = estimateMedian(ranks);
        QCOMPARE(estimate.median, (count + 1) / 2.0);
        QCOMPARE(estimate.low, low);
        QCOMPARE(estimate.high, count + 1 - low);
    }

    void onlyTheExcessOfASlowSliceIsAStall()
    {
        QCOMPARE(secondsStalled({10, 9, 14, 10, 100}), 85);
        QCOMPARE(secondsStalled({}), 0);
        QCOMPARE(secondsStalled({20, 9, 10, 10, 100}, 4), 5);
    }

    void aTimelineGetsThePassThatStalledLeastAtItsStart()
    {
        TraceChoice choice;
        const auto chosenAfter = [&](double pass, int slowSlice, double seconds) {
            std::vector<double> slices(20, 10);
            slices[slowSlice] = seconds;
            choice.offer({.spans = {}, .seconds = pass}, slices);
            return choice.chosen()->seconds;
        };
        QCOMPARE(chosenAfter(1, 0, 50), 1);
        QCOMPARE(chosenAfter(2, 2, 90), 1);
        QCOMPARE(chosenAfter(3, 19, 900), 3);
        QCOMPARE(chosenAfter(4, 0, 16), 3);
        QCOMPARE(chosenAfter(5, 0, 14), 5);
    }

    void aTimelineIsCutAfterItsLastSpan()
    {
        Trace trace{.spans = {}, .seconds = 2e5};
        for (int i = 0; i < 100'005; ++i)
            trace.spans.push_back({double(i), i + 0.5});
        TraceChoice choice;
        choice.offer(trace, {});
        QCOMPARE(choice.chosen()->spans.size(), 100'000U);
        QCOMPARE(choice.chosen()->seconds, 1e5);
    }

    void namesTheWinnerAndTheChange()
    {
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {63, 60, 66}, 0.82),
                                            laneWith("preallocated", {10, 9, 11}, 0)});
        QCOMPARE(verdict.winner, 1U);
        QCOMPARE(verdict.text(), "Preallocated is 6.3x faster. Results are identical. "
                                 "Allocating and freeing take 82% of each slice. Allocate once: "
                                 "that saves 53.0 ms a slice (84%).");
    }

    void ofManyLanesItNamesTheSingleChangeThatBuysMost()
    {
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {183, 182, 184}, 0.15, 0.8),
                                            laneWith("preallocated", {155, 154, 156}, 0, 0.9),
                                            laneWith("streamed", {35, 34, 36}, 0, 0.7),
                                            laneWith("resident", {11, 10, 12}, 0)});
        QCOMPARE(verdict.winner, 3U);
        QCOMPARE(verdict.advice, "In \"Preallocated\", copies take 90% of each slice. Overlap "
                                 "copies from pinned memory: that saves 120 ms a slice (77%).");
    }

    void setUpIsPaidBackAfterSoManySlices()
    {
        const LaneResult baseline = laneWith("per-iteration", {10, 10, 10}, 0);
        LaneResult lane = laneWith("resident", {2, 2, 2}, 0);
        lane.setupSeconds = 4;
        QCOMPARE(breakEvenSlices(lane, baseline, 16), 8.0);
        QVERIFY(!breakEvenSlices(baseline, lane, 16));
    }

    void overlapAndUnexplainedTimeAreKeptApart()
    {
        const std::vector<Span> spans{{0, 1, 0, 1, Phase::Allocate, 0},
                                      {1, 9, 0, 1, Phase::Other, 0},
                                      {1, 2, 0, 1, Phase::Upload, 0},
                                      {2, 6, 0, 1, Phase::Upload, 2},
                                      {5, 8, 0, 1, Phase::Compute, 1}};
        const Account account = accountFor(spans, 10);
        QCOMPARE(account.phases[Phase::Allocate], 1);
        QCOMPARE(account.phases[Phase::Upload], 4);
        QCOMPARE(account.phases[Phase::Compute], 3);
        QCOMPARE(account.overlap, 1);
        QCOMPARE(account.phases[Phase::Other], 3);
    }

    void overlappingIntervalsHaveNoWinner()
    {
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {11, 9, 12}, 0.02, 0.9),
                                            laneWith("preallocated", {10, 9, 11}, 0, 0.9)});
        QVERIFY(!verdict.winner);
        QCOMPARE(verdict.text(), "No measurable difference. Results are identical. "
                                 "Allocation is not your problem: copies take 90% of each slice.");
    }

    void aTinyGapHasNoWinner()
    {
        QVERIFY(!judgeLanes({laneWith("preallocated", {101, 101, 101}, 0),
                             laneWith("preallocated", {100, 100, 100}, 0)})
                     .winner);
    }

    void differentDigestsAreNotIdentical()
    {
        std::vector lanes{laneWith("per-iteration", {2, 2, 2}, 0.5),
                          laneWith("fastest", {1, 1, 1}, 0)};
        lanes[1].digest = "other";
        QVERIFY(!judgeLanes(lanes).identical);
        VERIFY_CONTAINS(judgeLanes(lanes).headline.c_str(), "DIFFER");
    }

    void nothingIsClaimedTooEarly()
    {
        std::vector lanes{laneWith("per-iteration", {2, 2, 2}, 0.5),
                          laneWith("fastest", {1, 1, 1}, 0)};
        lanes[0].samples = leastSamples - 1;
        QVERIFY(!judgeLanes(lanes).winner);
        lanes[0].digest = lanes[1].digest = "";
        QVERIFY(!judgeLanes(lanes).identical);
    }

    void figuresHaveThreeDigitsAndAUnit()
    {
        QCOMPARE(durationText(184.4e-6), "184 µs");
        QCOMPARE(durationText(999.6e-6), "1.00 ms");
        QCOMPARE(durationText(9.996), "10.0 s");
        QCOMPARE(bytesText(0), "0 B");
        QCOMPARE(bytesText(40'000'000), "40.0 MB");
        QCOMPARE(countText(1'234'567, "slice"), "1,234,567 slices");
    }
};

QTEST_GUILESS_MAIN(TestVerdict)
#include "tst_verdict.moc"
