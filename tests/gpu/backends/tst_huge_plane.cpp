#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

namespace {

class LastRows final : public Sink {
public:
    HostStack rows;

    void take(const Batch& results, Queue& queue) override
    {
        Plane last = results.first;
        last.data = last.row(last.shape.height - count);
        last.shape.height = count;
        rows = HostStack(last.shape, 1);
        queue.copy({last}, rows.batch());
    }

    static constexpr int count = 24;
};

} // namespace

// More than 2^31 elements in one plane.
class TestHugePlane : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void lastRowsAreRight_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("strategy");
        const QString edges = "--scale 16 --edges threshold --threshold 40";
        QTest::newRow("fused") << edges << "fastest";
        QTest::newRow("separate") << edges << "preallocated";
        QTest::newRow("general kernels")
            << "--scale 16 --edges thin --threshold 40 --border zero --reduce max"
            << "per-iteration";
    }

    void lastRowsAreRight()
    {
        QFETCH(QString, options);
        QFETCH(QString, strategy);
        if (m_device->capabilities().memoryBytes < std::size_t(10) << 30)
            QSKIP("This needs 10 GB of memory.");
        const Recipe recipe = parseRecipe(options.toStdString());
        const auto lastRowsOf = [&](const Plane& input) {
            LastRows sink;
            Pipeline pipeline(*m_device, recipe, strategyNamed(strategy.toStdString()));
            pipeline.push(Batch{input}, sink);
            pipeline.finish(sink);
            pipeline.drain();
            return Stack{imageOf(sink.rows[0])};
        };

        // The last rows of the result depend only on the last rows of the input.
        const HostStack input = readFirstPlanes(*openSource("sample:noise:2900x2900x1:uint8"), 0);
        Plane bottom = input[0];
        bottom.data = bottom.row(2890);
        bottom.shape.height = 10;
        const Stack expected = lastRowsOf(bottom);
        QVERIFY(sumOf(expected) > 0);
        VERIFY_NO(bitDifference(lastRowsOf(input[0]), expected));
    }
};

QTEST_GUILESS_MAIN(TestHugePlane)
#include "tst_huge_plane.moc"
