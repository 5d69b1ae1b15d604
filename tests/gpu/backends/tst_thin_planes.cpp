// Planes with one very long side, whose memory must follow their pixels like that of any other.

#include "gpu/engine/meter.h"
#include "gpu/recipe/flags.h"
#include "gpu/steps/resize/taps.h"
#include "tests/gpu/backends/accuracy.h"
#include "tests/support/environment.h"

using namespace slicewise;
using namespace slicewise::test;
using enum PixelType;

Q_DECLARE_METATYPE(Shape)

class TestThinPlanes : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void aResizeWithoutTablesIsAccurate_data()
    {
        QTest::addColumn<Shape>("shape");
        QTest::addColumn<QString>("options");
        const auto add = [](Shape shape, const char* options) {
            QTest::addRow("%s %s", describe(shape).c_str(), options) << shape << options;
        };
        add({31, 7, 1, UInt16}, "--size 1000003x1");
        add({7, 31, 3, Float32}, "--size 2x700001 --method lanczos3");
        add({1100000, 1, 1, Float64}, "--size 999x2");
        add({1, 1100000, 1, Float32}, "--size 2x3");
        add({2, 500000, 1, UInt8}, "--scale 2");
        add({3000000, 1, 1, Int32}, "--scale 1 --method lanczos2");
        add({1, 9, 2, Int8}, "--size 1x3000001 --method nearest");
    }

    void aResizeWithoutTablesIsAccurate()
    {
        QFETCH(Shape, shape);
        QFETCH(QString, options);
        const Recipe step = parseRecipe(options.toStdString());
        QVERIFY(!ResizeTaps::areWorthMaking(plan(step, shape).allStages().at(0)));
        const Stack stack = noise(shape, 2, 1);
        const Stack result = run(*m_device, step, stack, "fastest");
        VERIFY_NO(inaccuracyOf(step, stack, result));
        VERIFY_NO(bitDifference(run(*m_device, step, stack, "per-iteration"), result));
    }

    void narrowRowsAreNotPaddedToManyTimesTheirLength()
    {
        Meter meter(*m_device);
        Pipeline pipeline(meter, parseRecipe("--size 3x4000000 --edges magnitude"), {});
        pipeline.prepare({8, 8, 1, UInt16}, 1, Place::Host);
        QVERIFY(meter.peakBytes() < std::size_t(2) * 3 * 4000000 * (2 + 4));
    }
};

QTEST_GUILESS_MAIN(TestThinPlanes)
#include "tst_thin_planes.moc"
