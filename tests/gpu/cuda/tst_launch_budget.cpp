#include "gpu/cuda/launch_budget.h"

#include <QTest>

using namespace slicewise;
using namespace slicewise::cuda;

class TestLaunchBudget : public QObject {
    Q_OBJECT

    const LaunchBudget m_geForce = LaunchBudget::ofCard(28, 64);
    const LaunchBudget m_h100 = LaunchBudget::ofCard(132, 2);

    // The planes in each launch of a sum.
    static QList<int> partsOfSum(const LaunchBudget& budget, int planes, Effort ofPlane)
    {
        QList<int> parts;
        budget.forEachPart({{}, planes}, {}, ofPlane,
                           [&](const Batch& in, const Batch&) { parts << in.count; });
        return parts;
    }

private slots:
    void runsCoverTheItemsEvenly()
    {
        QList<std::pair<int, int>> runs;
        const auto note = [&](int begin, int end) { runs.append({begin, end}); };
        LaunchBudget(40, 1).forEachRun(10, {10}, note);
        QCOMPARE(runs, (QList<std::pair<int, int>>{{0, 3}, {3, 6}, {6, 10}}));
        runs.clear();
        LaunchBudget(40, 1).forEachRun(2, {1000}, note);
        QCOMPARE(runs, (QList<std::pair<int, int>>{{0, 1}, {1, 2}}));
    }

    void partsOfABatchKeepTheirOwnOutputs()
    {
        std::array<std::byte, 12> in{};
        std::array<std::byte, 30> out{};
        QList<std::pair<long, long>> starts;
        const auto note = [&](const Batch& from, const Batch& to) {
            starts.append({from.first.data - in.data(), to.first.data - out.data()});
        };
        LaunchBudget(3, 1).forEachPart({{in.data(), {}}, 6, 2}, {{out.data(), {}}, 6, 5}, {1},
                                       note);
        LaunchBudget(3, 1).forEachPart({{in.data(), {}}, 6, 2}, {{out.data(), {}}, 1, 5}, {1},
                                       note);
        QCOMPARE(starts, (QList<std::pair<long, long>>{{0, 0}, {6, 15}, {0, 0}, {6, 0}}));
    }

    void slowFloat64GetsShorterLaunches()
    {
        constexpr double megapixel = 30 << 20;
        QCOMPARE(partsOfSum(m_h100, 1000, {megapixel, true}).size(), 1);
        QCOMPARE(partsOfSum(m_geForce, 1000, {megapixel, false}).size(), 1);
        QCOMPARE(partsOfSum(m_geForce, 1000, {megapixel, true}).size(), 15);
    }

    void aSumOfTinyPlanesIsBoundedToo()
    {
        const QList<int> parts = partsOfSum(m_h100, std::numeric_limits<int>::max(), {1});
        QVERIFY(std::ranges::max(parts) <= LaunchBudget::mostPlanesFolded);
        QCOMPARE(std::accumulate(parts.begin(), parts.end(), 0L), std::numeric_limits<int>::max());
    }
};

QTEST_GUILESS_MAIN(TestLaunchBudget)
#include "tst_launch_budget.moc"
