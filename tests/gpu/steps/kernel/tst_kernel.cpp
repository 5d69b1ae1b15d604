#include "gpu/steps/kernel/kernel_text.h"
#include "tests/support/environment.h"
#include "tests/support/kernel_cases.h"
#include "tests/support/stacks.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/cuda/compiler.h"
#endif

using namespace slicewise;
using namespace slicewise::test;

namespace {

Recipe withKernel(const std::string& text, const std::string& steps = "kernel('own.cu')")
{
    Recipe recipe = recipeOf(steps);
    for (Step& step : recipe.steps)
        step.editKernel([&](KernelFile& kernel) {
            kernel.source = std::make_shared<const KernelSource>(parseKernel(text, "own.cu"));
        });
    return recipe;
}

const Stack planes = noise({70, 41, 1, PixelType::Float32}, 5, 1);

} // namespace

class TestKernel : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void aSignatureThatCannotBeUsedIsRefusedAtItsLine_data()
    {
        QTest::addColumn<QString>("message");
        const auto row = [](const std::string& text, const char* message) {
            QTest::newRow(text.c_str()) << message;
        };
        row("// __global__ void step(Plane<const In> in, Plane<In> out)",
            "own.cu(1): There is no kernel");
        row("\r\n__global__ void step(const float* in, float* out) { }",
            "own.cu(2): slicewise cannot pass in.");
        row("__global__ void step(Plane<const In> in) { }", "needs an input and an output");
        row("__global__ void step(Plane<const In> in,\nPlane<In> out { }",
            "own.cu(2): The bracket");
        row("__global__ void a() { }\n__global__ void b() { }", "Call the one to run step");
        row("#define BLOCK_WIDTH 256\n" + kernelWith(""), "from 1 to 1024 threads");
        row(kernelWith("", ", float k"), "needs a value for k");
        row(kernelWith("", ", int n = 0.5"), "takes n as int32, which cannot hold 0.5");
        row(kernelWith("", ", Array W"), "There is no array W");
        row(kernelWith("", "", "Plane<const uint8_t> in, Plane<float> out"),
            "put convert(uint8) before it");
    }

    void aSignatureThatCannotBeUsedIsRefusedAtItsLine()
    {
        QFETCH(QString, message);
        VERIFY_CONTAINS(
            messageFrom<UnfitStep>([] {
                plan(withKernel(QTest::currentDataTag()), Shape{5, 5, 1, PixelType::Float32});
            }),
            message);
    }

    void aMistypedParameterGetsASuggestion()
    {
        const Recipe recipe =
            withKernel(kernelWith("", ", float gain = 1.5f"), "kernel('own.cu', gian=2)");
        VERIFY_CONTAINS(messageFrom<UnfitStep>([&] {
                            plan(recipe, Shape{5, 5});
                        }),
                        "no parameter gian. Did you mean gain?");
    }

    void aKernelThatHasNotBeenAllowedIsNeverPlanned()
    {
        VERIFY_CONTAINS(messageFrom<UnfitStep>([] {
                            plan(recipeOf("kernel('own.cu')"), Shape{5, 5});
                        }),
                        "Allow it only if you trust it");
    }

    void theCpuRefusesItByName()
    {
        const auto cpu = openDevice(Backend::Cpu).device;
        VERIFY_CONTAINS(
            messageFrom<DeviceUnavailable>([&] { run(*cpu, withKernel(kernelWith("")), planes); }),
            "The step kernel needs an NVIDIA GPU");
    }

    void theCompilersErrorsComeWithTheirLines()
    {
#ifdef SLICEWISE_HAS_CUDA
        const auto errorsIn = [](const std::string& text, IndexChecks checks = IndexChecks::Off) {
            const Plan planned = plan(withKernel(text), Shape{5, 5});
            return messageFrom<KernelError>([&] {
                cuda::compileForCard(
                    runtimeSourceOf(*planned.allStages().back().as<UsersKernelOp>(), checks), 75);
            });
        };
        const std::string usual =
            "\uFEFF#include <cuda_runtime.h>\r\n#include <cstdint>\r\n#include "
            "<cuda_fp16.h>\r\nextern \"C\" "
            + pixelKernel("out.row(y)[x] = in(y, x) * M_PI * k;", ", const std::int32_t k = 2",
                          "const Plane<const float> in, Plane<double> out");
        QCOMPARE(errorsIn(usual), "");
        QCOMPARE(errorsIn(usual, IndexChecks::On), "");
        VERIFY_CONTAINS(errorsIn(pixelKernel("out(y, x) = in(y, x) +;")),
                        "does not compile.\nown.cu(5): error: expected an expression");
        VERIFY_CONTAINS(errorsIn(kernelWith("", "", "Plane<In> in, Plane<Real> out")),
                        "the kernel must take (Plane<const unsigned char>, Plane<float>)");
#else
        QSKIP("This build has no CUDA.");
#endif
    }

    void itGetsItsSliceParametersAndArraysUnderEveryStrategy()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("It needs a GPU.");
        const auto withArrays = [](const Recipe& recipe) {
            return withArray(withArray(recipe, "W", noise({140, 82, 1, PixelType::Int8}, 1, 2)),
                             "M", noise({140, 82, 1, PixelType::Float64}, 5, 3));
        };
        const std::string text =
            "#define BLOCK_WIDTH 16\n"
            + pixelKernel("out(y, x) = W(y, x) * in(y, x) * k + M(y, x) + slice + n;",
                          ", Array W, float k, int slice, Array M, int n = 3");
        for (const std::string end : {"", "| reduce(sum)"}) {
            const Recipe alike =
                recipeOf("resize(2) | stencil('W(0,0) * I(0,0) * 0.3 + M(0,0) + slice + 3')" + end);
            VERIFY_NO(differenceUnderAnyStrategy(
                *m_device,
                withArrays(withKernel(text, "resize(2) | kernel('own.cu', k=0.3)" + end)), planes,
                runAsLane(*m_device, withArrays(alike), {}, planes)));
        }
    }

    void itsTypesAreTheOnesThatItDeclares()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("It needs a GPU.");
        const std::string text = pixelKernel("out(y, x) = in(y, x) / 2 + slice;", ", int slice",
                                             "Plane<const double> in, Plane<short> out");
        const Stack two{parseImage("2 5 300", "uint16"), parseImage("4 1 1", "uint16")};
        VERIFY_NO(
            bitDifference(run(*m_device, withKernel(text, "reduce(max) | kernel('own.cu')"), two),
                          {parseImage("2 2 150", "int16")}));
    }

    void rowsAreRowsInColumnMajorPlanesToo()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("It needs a GPU.");
        Recipe recipe = withArray(
            withKernel(pixelKernel("out.row(y)[x] = in(y, x) + 10 * x + W(y, x);", ", Array W")),
            "W", {parseImage("100 400; 200 500; 300 600")});
        recipe.isTransposed = true;
        VERIFY_NO(bitDifference(runAsLane(*m_device, recipe, {}, {parseImage("1 4; 2 5; 3 6")}),
                                {parseImage("101 404; 212 515; 323 626")}));
    }

    void aKernelAfterTheTotalIsTriedAgainForAnotherArray()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("It needs a GPU.");
        const Recipe recipe = withKernel(pixelKernel("out(y, x) = W(y, x);", ", Array W"),
                                         "reduce(sum) | kernel('own.cu')");
        const HostStack slices = hostStackOf(planes);
        Pipeline pipeline(*m_device, withArray(recipe, "W", {ramp(70, 41)}), {});
        NullSink nowhere;
        pipeline.push(slices.batch(), nowhere);
        pipeline.adjustRecipe(withArray(recipe, "W", {ramp(69, 41)}));
        VERIFY_CONTAINS(messageFrom<KernelError>([&] { pipeline.finish(nowhere); }),
                        "used W at row");
    }

    // Every stray access here lands in a guard band, or is turned away by a checked index.
    void theFirstRunFindsWrongIndices_data()
    {
        QTest::addColumn<QString>("message");
        const auto row = [](const std::string& text, const char* message) {
            QTest::newRow(text.c_str()) << message;
        };
        row(kernelWith("if (x <= out.width && y < out.height) out.row(y)[x] = 1;"),
            "wrote outside its output, at row 0, column 70");
        row(kernelWith("if (x <= out.width && y < out.height) out.row(y)[x] = in.row(y)[x];"),
            "wrote outside its output, at row 0, column 70");
        row(pixelKernel("out.row(y)[x - 1] = 1;"), "at row 0, column -1");
        row(kernelWith("if (x < out.width) ((Real*)((char*)out.data + y * out.pitch))[x] = 1;"),
            "at row 41, column 0");
        row(pixelKernel("out.data[y * out.pitch + x] = 1;"), "at row 44, column 0");
        row(pixelKernel("if (y != 7 || x != 9) out(y, x) = 1;"),
            "never wrote the pixel at row 7, column 9");
        row(pixelKernel("if (x > 0 && y > 38) out(y, x) = 1; else if (y < 39) out(y, x) = 2;"),
            "never wrote 2 pixels within rows 39 to 40 and columns 0 to 0");
        row(pixelKernel("out(y, x) = in(y, x + (y == 3));"),
            "used in at row 3, column 70 on line 5");
        row(pixelKernel("out(y, x) = in.row(y)[x + 1];"),
            "two different results for the same input, in 41 pixels");
        row(pixelKernel("out(y, x) += in(y, x);"), "2870 pixels");
    }

    void theFirstRunFindsWrongIndices()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("It needs a GPU.");
        QFETCH(QString, message);
        for (const char* strategy : {"fastest", "graph", "grids-once"}) {
            const auto failure = messageFrom<KernelError>([&] {
                runAsLane(*m_device, withKernel(QTest::currentDataTag()), strategyNamed(strategy),
                          planes);
            });
            VERIFY_CONTAINS(failure, message);
        }
    }
};

QTEST_GUILESS_MAIN(TestKernel)
#include "tst_kernel.moc"
