#include "app/report/figures.h"
#include "gpu/lab/units.h"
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
    lane.onceSamples = leastSamples;
    lane.once = lane.wall = wall;
    lane.peakBytes = 6'000'000;
    lane.phases[Phase::Allocate] = lane.phases[Phase::Free] = wall.median * memoryShare / 2;
    lane.phases[Phase::Upload] = wall.median * copyShare;
    lane.phases[Phase::Compute] = wall.median * (1 - memoryShare - copyShare);
    lane.digest = "same";
    return lane;
}

LaneResult withSetUp(LaneResult lane, double seconds)
{
    lane.setupSeconds = seconds;
    lane.once = {lane.wall.median + seconds, lane.wall.low + seconds, lane.wall.high + seconds};
    return lane;
}

Comparison comparisonOf(std::vector<LaneResult> lanes, const char* backend = "cuda")
{
    Comparison comparison;
    comparison.backend = backend;
    comparison.slices = 1000;
    comparison.lanes = std::move(lanes);
    return comparison;
}

Verdict judgeLanes(std::vector<LaneResult> lanes, const char* backend = "cuda")
{
    return judge(comparisonOf(std::move(lanes), backend));
}

} // namespace

class TestVerdict : public QObject {
    Q_OBJECT

private slots:
    void aTimeReadsTheSameAfterItWasSavedAsMilliseconds()
    {
        for (int nanoseconds = 1; nanoseconds < 20000; ++nanoseconds) {
            const double seconds = nanoseconds * 1e-9;
            QCOMPARE(durationText(seconds * 1000 / 1000), durationText(seconds));
        }
    }

    void lanesThatDoNothingGetNoRemedy()
    {
        std::vector lanes{laneWith("per-iteration", {2e-5, 2e-5, 2e-5}, 0),
                          laneWith("preallocated", {1e-5, 1e-5, 1e-5}, 0)};
        for (LaneResult& lane : lanes) {
            lane.peakBytes = 0;
            lane.phases = {};
        }
        QVERIFY(judgeLanes(lanes, "cpu").advice.ends_with("nothing to gain. Add a step."));
    }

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
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {63, 60, 66}, 0.85),
                                            laneWith("preallocated", {10, 9, 11}, 0)});
        QCOMPARE(verdict.winner, 1U);
        QCOMPARE(verdict.winnerOnce, 1U);
        QCOMPARE(
            verdict.headline,
            "preallocated is 6.3x faster than per-iteration, once through. Results are identical.");
        QCOMPARE(verdict.advice,
                 "In per-iteration, allocating and freeing take 85% of each slice. Allocate once, "
                 "as preallocated does: that saves 53.0 ms a slice (84%), set-up included.");
    }

    void theHeadlineCountsAnUploadInTheSetUp()
    {
        LaneResult fastest = withSetUp(laneWith("fastest", {0.1, 0.1, 0.1}, 0), 3.9);
        fastest.peakBytes = 198'000'000;
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {24, 23, 25}, 0.8), fastest});
        VERIFY_CONTAINS(verdict.headline.c_str(), "fastest is 6.0x faster");
        QCOMPARE(verdict.beside,
                 "Over repeated passes, without set-up, fastest is 240x faster. Memory: 198 MB for "
                 "fastest, or 33.0x as much, and 6.00 MB for per-iteration.");
    }

    void theTwoWinnersMayDiffer()
    {
        const Verdict verdict =
            judgeLanes({laneWith("preallocated", {4, 4, 4}, 0, 0.8),
                        withSetUp(laneWith("streamed", {1, 1, 1}, 0, 0.9), 12)});
        QCOMPARE(verdict.winnerOnce, 0U);
        QCOMPARE(verdict.winner, 1U);
        VERIFY_CONTAINS(verdict.advice.c_str(), "In streamed, set-up takes 92% of once through");
        VERIFY_CONTAINS(verdict.advice.c_str(), "against preallocated in pass 4.");
    }

    void adviceStartsFromTheSlowestLanesLargestCost()
    {
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {183, 182, 184}, 0.15, 0.8),
                                            laneWith("preallocated", {156, 155, 157}, 0, 0.93),
                                            laneWith("streamed", {35, 34, 36}, 0, 0.7),
                                            laneWith("resident", {11, 10, 12}, 0)});
        QCOMPARE(verdict.winner, 3U);
        QCOMPARE(verdict.advice,
                 "In per-iteration, copies take 80% of each slice, and allocating and freeing 15%. "
                 "Allocate once and overlap copies from pinned memory, as streamed does: that "
                 "saves 148 ms a slice (81%), set-up included.");
    }

    void aSavingNeverExceedsTheCostThatItRemoves()
    {
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {100, 99, 101}, 0.08),
                                            laneWith("preallocated", {13, 13, 13}, 0)});
        VERIFY_CONTAINS(verdict.advice.c_str(), "the first use of new memory take 87%");
        QVERIFY(verdict.advice.find("computing") == std::string::npos);
    }

    void aLaneThatHadToStreamIsNotCalledResident()
    {
        std::vector lanes{laneWith("preallocated", {9, 9, 9}, 0, 0.9),
                          laneWith("fastest", {3, 3, 3}, 0, 0.9)};
        VERIFY_CONTAINS(judgeLanes(lanes).advice.c_str(), "Keep the input on the device");
        lanes[1].counts.bytesUploaded = 1;
        VERIFY_CONTAINS(judgeLanes(lanes).advice.c_str(), "Overlap copies from pinned memory");
    }

    void usersOfPoolsAreNotPromisedTheGain()
    {
        Comparison pair = comparisonOf({laneWith("per-iteration", {60, 60, 60}, 0.9),
                                        laneWith("preallocated", {10, 10, 10}, 0)});
        VERIFY_CONTAINS(judge(pair).caveats.c_str(), "start from pool and will not see the gain");
        pair.survey = {laneWith("pool", {12, 12, 12}, 0.1)};
        VERIFY_CONTAINS(judge(pair).caveats.c_str(), "for them preallocated is 1.20x faster");
        QVERIFY(judge(pair).caveats.find("float64") == std::string::npos);
        pair.usesFloat64 = true;
        VERIFY_CONTAINS(judge(pair).caveats.c_str(), "float64");
    }

    void aCpuIsNoAnswerForAGpu()
    {
        const Verdict verdict = judgeLanes({laneWith("per-iteration", {100, 99, 101}, 0.01),
                                            laneWith("preallocated", {100, 99, 101}, 0)},
                                           "cpu");
        VERIFY_CONTAINS(verdict.caveats.c_str(), "no answer for a GPU");
        QVERIFY(verdict.text().find("not your problem") == std::string::npos);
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

    void onlyNarrowIntervalsShowNoDifference()
    {
        const Comparison narrow =
            comparisonOf({laneWith("per-iteration", {101, 99, 103}, 0.02, 0.9),
                          laneWith("preallocated", {100, 98, 102}, 0, 0.9)});
        QVERIFY(!judge(narrow).winner && !judge(narrow).winnerOnce && !isTooNoisy(narrow));
        VERIFY_CONTAINS(judge(narrow).headline.c_str(), "No measurable difference");
        VERIFY_CONTAINS(judge(narrow).advice.c_str(), "Allocation is not your problem");

        const Comparison wide = comparisonOf({laneWith("per-iteration", {253, 40, 300}, 0.02),
                                              laneWith("preallocated", {42, 40, 50}, 0)});
        QVERIFY(!judge(wide).winner && isTooNoisy(wide));
        VERIFY_CONTAINS(judge(wide).headline.c_str(), "Too noisy to tell");
        QVERIFY(judge(wide).text().find("not your problem") == std::string::npos);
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
        Comparison outOfTime = comparisonOf(lanes);
        outOfTime.hasEnded = true;
        QVERIFY(!judge(outOfTime).winnerOnce);
        VERIFY_CONTAINS(judge(outOfTime).advice.c_str(), "--seconds");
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
