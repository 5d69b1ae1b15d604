#include "app/stream/batch_run.h"
#include "app/stream/file_arrays.h"
#include "gpu/engine/meter.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

using namespace slicewise;
using namespace slicewise::test;

class TestManyOutputs : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

    void process(const Input& input, const std::string& steps, const Destination& destination)
    {
        const SourcePointer source = openSource(input);
        const ExportPlan job =
            planExport(input, source, withArraysOpened(recipeOf(steps), source), destination);
        const auto writer = openWriter(job.output);
        if (job.output.stack.planes == 0)
            return writer->commit();
        FileExport run(*m_device, job, strategyNamed("fastest"), *writer);
        while (!run.advance(std::chrono::milliseconds(50))) { }
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void laterFilesOfOneSizeAllocateNothing()
    {
        const std::string steps = "resize(2) | smooth(1) | edges(thin)";
        const Folder folder;
        Input inputs;
        inputs.paths.clear();
        for (const int file : {0, 1, 2, 3}) {
            inputs.paths.push_back(folder.save(QString("%1.tif").arg(file),
                                               noise({90, 70, 1, PixelType::UInt16}, 12, file)));
        }
        Meter meter(*m_device);
        BatchRun batch([&]() -> Device& { return meter; },
                       planBatch(inputs, folder.path("out/{name}.tif")), recipeOf(steps),
                       strategyNamed("fastest"), {});
        while (!batch.isDone()) {
            const auto outcome = batch.advance(std::chrono::milliseconds(50));
            if (!outcome)
                continue;
            QVERIFY2(outcome->kind == BatchOutcome::Kind::Written, outcome->text.c_str());
            QCOMPARE(meter.takeReading().counts.allocations > 0, batch.progress().done() == 1);
            VERIFY_NO(
                bitDifference(readStack(outcome->item.output),
                              run(*m_device, recipeOf(steps), readStack(outcome->item.input))));
        }
    }

    void partsGiveTheBitsOfOneRun_data()
    {
        QTest::addColumn<QString>("steps");
        for (const char* steps :
             {"smooth3(2) | edges3", "resize3(1.7) | flip(z) | median(3)", "edges | reduce(max)",
              "smooth(1) | threshold(otsu)", "stencil('I(0,0)*slice') | reduce(min, along=t)"})
            QTest::newRow(steps) << steps;
    }

    void partsGiveTheBitsOfOneRun()
    {
        QFETCH(QString, steps);
        const Folder folder;
        const std::string input =
            folder.save("in.tif", noise({45, 31, 1, PixelType::UInt16}, 76, 1), Axes{2, 19, 2});
        process(input, steps.toStdString(), {folder.path("single.zarr")});
        for (const int part : {3, 0, 4, 2, 1}) {
            if (part != 3) {
                VERIFY_CONTAINS(
                    messageFrom<InputError>([&] { openSource(folder.path("parts.zarr")); }),
                    "is missing");
            }
            process(input, steps.toStdString(),
                    {.path = folder.path("parts.zarr"), .part = PartNumber{part, 5}});
        }
        VERIFY_NO(bitDifference(readStack(folder.path("parts.zarr")),
                                readStack(folder.path("single.zarr"))));
    }
};

QTEST_GUILESS_MAIN(TestManyOutputs)
#include "tst_many_outputs.moc"
