#include "tests/gpu/backends/accuracy.h"
#include "tests/gpu/backends/cases.h"
#include "tests/support/choosy_device.h"
#include "tests/support/environment.h"

using namespace slicewise;
using namespace slicewise::test;

class TestProperties : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase()
    {
        openOrSkip(m_device);
        m_device = generatingSeldom(std::move(m_device));
    }

    void eachStepIsAccurateAndEveryStrategyGivesTheSameBits()
    {
        QVERIFY(holds([this] {
            const Case test;
            Stack stepByStep = test.stack;
            for (const Recipe& step : stepsOf(test.recipe, test.shape)) {
                Stack result = run(*m_device, step, stepByStep);
                RC_LOG() << "step " << optionText(step) << "\n";
                RC_ASSERT(inaccuracyOf(step, stepByStep, result) == "");
                stepByStep = std::move(result);
            }
            for (const Strategy& strategy : strategiesFor(m_device->capabilities())) {
                const Stack whole = run(*m_device, test.recipe, test.stack, strategy.name.c_str());
                RC_LOG() << strategy.name << "\n";
                RC_ASSERT(bitDifference(whole, stepByStep) == "");
            }
        }));
    }

    void pitchAndAlignmentChangeNothing()
    {
        QVERIFY(holds([this] {
            const Case test;
            const auto queue = m_device->queue();
            const auto memory = m_device->memory(MemoryKind::Plain);
            Buffer buffer(*memory, *queue, m_device->capabilities().place, Lifetime::Brief);

            const std::size_t size = sizeOf(test.shape.type);
            const std::size_t offset = size * oneOf({0, 0, 1, 3});
            const std::size_t pitch = test.shape.rowBytes() + size * between(0, 9);
            const std::size_t stride = pitch * test.shape.height + size * oneOf({0, 0, 5});
            const HostStack host = hostStackOf(test.stack);
            const Batch resident{{buffer.reserveBytes(offset + stride * host.count()) + offset,
                                  test.shape, pitch, m_device->capabilities().place},
                                 host.count(),
                                 stride};
            queue->copy(host.batch(), resident);
            queue->wait();

            Strategy strategy = strategyNamed(oneOf({"per-iteration", "fastest"}));
            strategy.layout = oneOf({Layout::Packed, Layout::Pitched});
            RC_ASSERT(bitDifference(run(*m_device, test.recipe, strategy, resident),
                                    run(*m_device, test.recipe, test.stack))
                      == "");
        }));
    }
};

QTEST_GUILESS_MAIN(TestProperties)
#include "tst_properties.moc"
