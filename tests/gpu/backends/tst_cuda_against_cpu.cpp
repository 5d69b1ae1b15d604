#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

// Planes too large for the reference, which make the kernels choose their largest tiles.
class TestCudaAgainstCpu : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_cuda;
    std::unique_ptr<Device> m_cpu = openDevice(Backend::Cpu).device;

private slots:
    void initTestCase() { openOrSkip(m_cuda, Backend::Cuda); }

    void agree_data()
    {
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("options");
        QTest::addColumn<double>("tolerance"); // As a fraction of the largest result.
        const auto add = [](const char* input, const char* options, double tolerance) {
            QTest::addRow("%s %s", input, options) << input << options << tolerance;
        };
        add("1501x1203x3:uint8", "--edges threshold --threshold 300", 0);
        add("1501x1203x3:uint8", "--edges thin --border valid", 0);
        add("1001x703x6:uint8", "--scale 2 --edges threshold --threshold 200 --border valid", 0);
        add("1501x1203x3:uint8", "--scale 0.5 --edges threshold", 0);
        add("1501x1203x3:uint16", "--edges magnitude", 1e-5);
        add("1501x1203x3:float32", "--edges magnitude --border valid", 1e-5);
        add("1001x703x6:float32", "--scale 2 --method bilinear", 1e-5);
        add("999x999x8:float32", "--size 1501x1501 --edges magnitude", 1e-5);
        add("2048x2048x2:float32", "--size 750x750", 1e-5);
        add("2048x1500x2:float32", "--size 3x2 --method lanczos3", 1e-5);
        add("100x100x200:float32", "--size 1024x1024 --edges magnitude --reduce sum", 1e-5);
        add("100x100x50:float64", "--size 1024x1024 --edges magnitude --reduce mean", 1e-12);
        add("900x500x4:float64", "--size 1000x1000 --method lanczos3 --edges magnitude", 1e-12);
    }

    void agree()
    {
        QFETCH(QString, input);
        QFETCH(QString, options);
        QFETCH(double, tolerance);
        const Stack stack = readStack("sample:noise:" + input.toStdString());
        const Stack expected = run(*m_cpu, options.toStdString(), stack, "fastest");
        const Stack fused = run(*m_cuda, options.toStdString(), stack, "fastest");
        QCOMPARE(fused.size(), expected.size());
        for (std::size_t i = 0; i < fused.size(); ++i)
            VERIFY_NO(
                differenceBeyond(tolerance * largestFinite(expected[i]), fused[i], expected[i]));
        VERIFY_NO(
            bitDifference(run(*m_cuda, options.toStdString(), stack, "per-iteration"), fused));
    }
};

QTEST_GUILESS_MAIN(TestCudaAgainstCpu)
#include "tst_cuda_against_cpu.moc"
