// Work that is cut into several launches must have the bits of one launch.

#include "gpu/core/table_store.h"
#include "gpu/cuda/check.h"
#include "gpu/cuda/cuda_kernel.h"
#include "gpu/cuda/handles.h"
#include "gpu/engine/fusion.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;
using enum PixelType;

Q_DECLARE_METATYPE(Shape)

class TestBoundedLaunches : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    Kernels m_kernels = Kernels::Fastest;

    struct Outcome {
        Stack results;
        std::size_t launches = 0;
    };

    template <class Launch>
    static std::size_t countLaunches(cudaStream_t stream, Launch launch)
    {
        cuda::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "record");
        launch();
        cudaGraph_t recorded = nullptr;
        cuda::check(cudaStreamEndCapture(stream, &recorded), "record");
        const cuda::Handle<cudaGraph_t, cudaGraphDestroy> graph(recorded);
        std::size_t nodes = 0;
        cuda::check(cudaGraphGetNodes(recorded, nullptr, &nodes), "count launches");
        return nodes;
    }

    // Runs the plan's first leg as one kernel. Without a budget, the queue uses that of its card.
    Outcome launch(const Plan& planned, const Stack& stack,
                   std::optional<cuda::LaunchBudget> budget)
    {
        const auto queue = m_device->queue();
        const auto memory = m_device->memory(MemoryKind::Plain);
        const auto makeBuffer = [&] {
            return Buffer(*memory, *queue, Place::Device, Lifetime::Long);
        };
        TableStore tables(*m_device, *queue);
        const std::vector<Stage>& stages = planned.legs[0].stages;
        KernelPointer kernel;
        for (const Stage& fusion : fusionsAtStartOf(stages)) {
            if (!kernel && fusion.parts.size() == stages.size())
                kernel = m_device->prepare(fusion, {&tables, m_kernels});
        }
        if (!kernel && stages.size() == 1)
            kernel = m_device->prepare(stages[0], {&tables});
        if (!kernel)
            throw std::logic_error("These stages do not make one kernel.");

        const int count = static_cast<int>(stack.size());
        const bool folds = planned.reduces();
        const Shape& shape = stages.back().out;
        Buffer inBuffer = makeBuffer();
        Buffer outBuffer = makeBuffer();
        Buffer scratchBuffer = makeBuffer();
        const Batch in = inBuffer.reserve(stages.front().in, count, Layout::Pitched);
        // A total is followed by its carries.
        const Batch room = outBuffer.reserve(shape, folds ? 2 : count, Layout::Pitched);
        const Batch out = folds ? room.part(0, 1) : room;
        std::byte* scratch = scratchBuffer.reserveBytes(kernel->scratchBytesPerPlane() * count);
        const HostStack input = hostStackOf(stack);
        queue->copy(input.batch(), in);

        const auto stream = static_cast<cudaStream_t>(queue->nativeHandle());
        cuda::check(cudaMemsetAsync(room.first.data, 0, room.stride * room.count, stream), "clear");
        const auto start = [&] {
            if (budget)
                static_cast<cuda::CudaKernel&>(*kernel).launchInParts(in, out, scratch,
                                                                      {stream, nullptr, *budget});
            else
                queue->launch(*kernel, in, out, scratch);
        };
        start();
        const HostStack output(shape, room.count);
        queue->copy(room, output.batch());
        queue->wait();
        Outcome outcome{{}, countLaunches(stream, start)};
        for (int i = 0; i < room.count; ++i)
            outcome.results.push_back(imageOf(output[i]));
        return outcome;
    }

private slots:
    void initTestCase() { openOrSkip(m_device, Backend::Cuda); }

    void aSmallBudgetChangesNoBit_data()
    {
        QTest::addColumn<Shape>("shape");
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("leastLaunches");
        const auto add = [](Shape shape, const char* options, int leastLaunches) {
            QTest::addRow("%s %s", describe(shape).c_str(), options)
                << shape << options << leastLaunches;
        };
        for (const PixelType type : {UInt16, Float32, Float64}) {
            const Shape shape{131, 77, 1, type};
            add(shape, "--scale 2 --edges magnitude --reduce sum", 5);
            add(shape, "--reduce sum", 5);
            add(shape, "--scale 1.7", 5);
            add(shape, "--edges thin", 5);
            // These are cut within a plane too.
            add(shape, "--smooth 9", 10);
            add(shape, "--stencil I(-2,1)*I(3,0) --border valid", 10);
        }
        add({2, 600000, 1, Float32}, "--smooth 1", 10); // Its blocks do not fit into one grid.
        add({31, 7, 1, UInt16}, "--size 1000003x1", 10);
        add({7, 31, 3, Float32}, "--size 2x700001 --method lanczos3", 10);
    }

    void aSmallBudgetChangesNoBit()
    {
        QFETCH(Shape, shape);
        QFETCH(QString, options);
        QFETCH(int, leastLaunches);
        const Stack stack = noise(shape, 5, 1);
        const Plan planned = plan(parseRecipe(options.toStdString()), shape);
        for (const Kernels kernels : {Kernels::Precompiled, Kernels::Fastest}) {
            m_kernels = kernels;
            const Outcome whole = launch(planned, stack, cuda::LaunchBudget());
            const double instructions = 10.0 * static_cast<double>(planned.output().elements());
            const Outcome cut = launch(planned, stack, cuda::LaunchBudget(instructions, 2));
            QVERIFY(cut.launches > whole.launches && cut.launches >= std::size_t(leastLaunches));
            QVERIFY(sumOf(whole.results) != 0);
            VERIFY_NO(bitDifference(cut.results, whole.results));
        }
    }

    void aQueueCutsALongFusedSum()
    {
        const Shape shape{8, 8, 1, Float32};
        const Plan planned = plan(parseRecipe("--scale 2 --edges magnitude --reduce sum"), shape);
        const Stack stack = noise(shape, 2 * cuda::LaunchBudget::mostPlanesFolded + 1, 1);
        QCOMPARE(launch(planned, stack, std::nullopt).launches, 3U);
    }
};

QTEST_GUILESS_MAIN(TestBoundedLaunches)
#include "tst_bounded_launches.moc"
