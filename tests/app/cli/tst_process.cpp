#include "tests/app/cli/command.h"

#include <QStandardPaths>

using namespace slicewise;
using namespace slicewise::test;

class TestProcess : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    std::optional<Folder> m_folder;
    const Stack m_stack = noise({20, 10, 1, PixelType::UInt16}, 12, 1);

    Finished run(const QString& line) const { return shell(m_folder->path(""), line); }
    Stack read(const QString& name) const { return readStack(m_folder->path(name)); }
    StackInfo infoOf(const QString& name) const { return openSource(m_folder->path(name))->info(); }

    Stack sumsOf(const std::vector<std::vector<int>>& groups) const
    {
        Stack sums;
        for (const auto& group : groups) {
            Stack planes;
            for (const int plane : group)
                planes.push_back(m_stack[plane]);
            sums.push_back(reference::reduce(planes, "sum"));
        }
        return sums;
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }
    void init()
    {
        m_folder.emplace().save("in.tif", m_stack, Axes{2, 3, 2}, {0.5, 0.25, 3, "µm", 1.5});
    }

    void channelsAreNeverReducedTogether()
    {
        const std::vector<std::pair<QString, std::vector<std::vector<int>>>> cases{
            {"", {{0, 2, 4, 6, 8, 10}, {1, 3, 5, 7, 9, 11}}},
            {"--along z", {{0, 2, 4}, {1, 3, 5}, {6, 8, 10}, {7, 9, 11}}},
            {"--along t --channel 1", {{1, 7}, {3, 9}, {5, 11}}},
            {"--frames 1:", {{6, 8, 10}, {7, 9, 11}}},
            {"--slices 3:8", {{4, 6}, {3, 5, 7}}},
        };
        for (const auto& [options, groups] : cases) {
            QCOMPARE(
                run("slicewise process in.tif -o out.npy --force --reduce sum " + options).status,
                0);
            VERIFY_NO(bitDifference(read("out.npy"), sumsOf(groups)));
        }
        VERIFY_CONTAINS(run("slicewise compare in.tif --reduce sum").output,
                        "6 slices of the first channel");
    }

    void aPyramidIsWrittenLevelAfterLevel()
    {
        QCOMPARE(run("slicewise process in.tif --slices 0:2 --pyramid 3 -o out.tif").status, 0);
        Stack expected;
        for (int i = 0; i < 6; ++i)
            expected.push_back(i % 3 == 0
                                   ? m_stack[i / 3]
                                   : test::run(*m_device, "--scale 0.5", {expected.back()})[0]);
        VERIFY_NO(bitDifference(read("out.tif"), expected));
        QCOMPARE(run("slicewise process in.tif --reduce max --pyramid 2 -o max.tif").status, 0);
        QCOMPARE(infoOf("max.tif").planes, 4);
        const Finished refused = run("slicewise process in.tif --pyramid 2 -o out.npy");
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.errors, ".tif");
    }

    void theRaggedSampleWorksInEveryCommand()
    {
        const QJsonObject info = run("slicewise info sample:ragged --json").json();
        QVERIFY(info["planes"] == 12 && info["dtype"] == "float64" && info["ragged"] == true);
        const Stack planes = readStack("sample:ragged");
        Stack expected;
        for (const Image& plane : planes)
            expected.push_back(
                test::run(*m_device, "--scale 0.5 --stencil S*I(0,1) --param S=3", {plane})[0]);
        for (const Strategy& strategy : strategiesFor(m_device->capabilities())) {
            QCOMPARE(run("slicewise process --param S=3 sample:ragged --scale 0.5 --stencil "
                         "'S*I(0,1)' --force -o out.tif --strategy "
                         + QString::fromStdString(strategy.name))
                         .status,
                     0);
            VERIFY_NO(bitDifference(read("out.tif"), expected));
        }
        QCOMPARE(run("slicewise process out.tif --size 9x9 --reduce sum -o even.npy").status, 0);
        QCOMPARE(
            run("slicewise process out.tif --smooth 1 --strategy slab-packed -o no.tif").status, 2);
        const QJsonObject race =
            run("slicewise compare out.tif --smooth 1 --strategies grids --json").json();
        QCOMPARE(race["slices"].toInt(), 12);
        QVERIFY(race["identical"].toBool());
        VERIFY_CONTAINS(race["verdict"].toString(), "padding wastes");
    }

    void withoutNvrtcOnlyStencilsOnTheGpuFail()
    {
        const QString line = "SLICEWISE_NVRTC=/nowhere SLICEWISE_KERNEL_CACHE= slicewise process "
                             "in.tif --force -o out.tif ";
        QCOMPARE(run(line + "--smooth 1").status, 0);
        const Finished stencil = run(line + "--stencil 1");
        QCOMPARE(stencil.status, backendUnderTest() == Backend::Cuda ? 1 : 0);
        QCOMPARE(stencil.errors.contains("needs NVRTC"), stencil.status == 1);
    }

    void framesThatAreJoinedAsSlicesAreReported()
    {
        // The second step drops the record, from which the axis would be known.
        run("mkdir parts; for t in 0 1; do slicewise process in.tif --frames $t:$((t + 1)) -o "
            "$t.tif;"
            "slicewise process $t.tif -o parts/$t.tif; done");
        const QString line = "slicewise process parts --reduce sum --along t --force -o out.tif";
        VERIFY_CONTAINS(run(line).errors, "add --join t");
        QVERIFY(!run(line + " --join t").errors.contains("warning"));
        VERIFY_NO(bitDifference(read("out.tif"),
                                sumsOf({{0, 6}, {1, 7}, {2, 8}, {3, 9}, {4, 10}, {5, 11}})));
    }

    void channelsThatAreWrittenAsOneAreReported()
    {
        VERIFY_CONTAINS(run("slicewise process in.tif --slices 1:5 -o odd.tif").errors,
                        "no whole grid of channels");
    }

    void axesAndVoxelsAreCarriedWithTheScaleApplied()
    {
        for (const QString output : {"out.tif", "out.mat", "packed.tif --compress"}) {
            const Finished done = run("slicewise process in.tif --size 40x5 -o " + output);
            VERIFY_CONTAINS(done.errors, "12 planes of 40 x 5 uint16, ");
            QVERIFY2(done.output.startsWith("Wrote"), qPrintable(done.errors));
            const StackInfo info = infoOf(output.section(' ', 0, 0));
            QVERIFY(info.axes == Axes({2, 3, 2}));
            QVERIFY(info.calibration == Calibration({0.25, 0.5, 3, "µm", 1.5}));
        }
        VERIFY_NO(bitDifference(read("packed.tif"), read("out.mat")));
        run("slicewise process in.tif --reduce max --along z -o flat.tif");
        const QJsonObject flat = run("slicewise info flat.tif --json").json();
        QCOMPARE(flat["axes"], QJsonObject({{"c", 2}, {"z", 1}, {"t", 2}}));
        QCOMPARE(flat["voxel_size"],
                 QJsonObject({{"x", 0.5}, {"y", 0.25}, {"z", QJsonValue()}, {"unit", "µm"}}));
    }

    // Many times the buffers, so that each is used again while others are in flight.
    void aLongStackComesOutInOrder()
    {
        const std::string input = "sample:noise:301x203x400:uint16";
        const HostStack planes = readFirstPlanes(*openSource(input), SIZE_MAX);
        const Stack expected = test::run(*m_device, recipeOf("resize(0.5)"),
                                         strategyNamed("preallocated"), planes.batch());
        for (const Strategy& strategy : strategiesFor(m_device->capabilities())) {
            run(QString("slicewise process %1 -o out.npy --force --scale 0.5 --strategy %2 || rm "
                        "out.npy")
                    .arg(input.c_str(), strategy.name.c_str()));
            VERIFY_NO(bitDifference(read("out.npy"), expected));
        }
        run(QString("slicewise process %1 -o copy.npy").arg(input.c_str()));
        QVERIFY(contentsOf(m_folder->path("copy.npy"))
                    .endsWith(QByteArrayView(planes[0].data, 400 * planes.shape().bytes())));
    }

    void aStackMayBeLargerThanMemory()
    {
        if (backendUnderTest() == Backend::Cuda || isSanitized)
            QSKIP("CUDA and the sanitizers reserve more addresses than such a limit allows.");
        QFile sparse(m_folder->write("zeros", "").c_str());
        QVERIFY(sparse.resize(3000LL << 20));
        const Finished done = run("ulimit -d 1000000; slicewise process zeros --raw "
                                  "1024x1024x3000:uint8 --reduce max -o out.npy");
        QCOMPARE(done.status, 0);
        QCOMPARE(sumOf(read("out.npy")), 0.0);
    }

    void raggedPlanesNeedATiffOrOneSize()
    {
        m_folder->write("mixed/.keep", "");
        const Stack planes{ramp(8, 6), ramp(3, 5), ramp(30, 20)};
        for (int i = 0; i < 3; ++i)
            m_folder->save(QString("mixed/%1.tif").arg(i), {planes[i]});
        VERIFY_CONTAINS(run("slicewise process mixed -o out.npy").errors, "--size");
        run("slicewise process mixed -o out.tif --scale 2; slicewise process mixed -o out.npy "
            "--size 4x4");
        VERIFY_NO(
            bitDifference({read("out.tif").at(1)}, test::run(*m_device, "--scale 2", {planes[1]})));
        VERIFY_NO(bitDifference({read("out.npy").at(2)},
                                test::run(*m_device, "--size 4x4", {planes[2]})));
    }

    void aFolderOfPngsReplacesOnlyItsOwnKind()
    {
        QCOMPARE(run("slicewise process in.tif -o pngs/").status, 0);
        VERIFY_CONTAINS(run("slicewise process in.tif -o pngs/").errors, "--force");
        QCOMPARE(run("slicewise process in.tif -o pngs --slices :2 --force").status, 0);
        m_folder->write("pngs/thesis.txt", "precious");
        VERIFY_CONTAINS(run("slicewise process in.tif -o pngs --force").errors, "thesis.txt");
        VERIFY_NO(bitDifference(read("pngs"), {m_stack[0], m_stack[1]}));
        QCOMPARE(m_folder->names(), QStringList({"in.tif", "pngs"}));
    }

    void aPrivateOutputStaysPrivate()
    {
        QCOMPARE(run("umask 022; mkdir -m 700 pngs; touch out.npy; chmod 600 out.npy; "
                     "for out in pngs out.npy; do "
                     "slicewise process in.tif -o $out --force >/dev/null || exit; done; "
                     "stat -c %A pngs out.npy | cut -c 5-10")
                     .output,
                 "------\n------\n");
    }

    // A background job ignores SIGINT, and under compute-sanitizer so does the whole shell.
    void controlCLeavesNothing()
    {
        const Finished done = run(
            QString(
                "env --default-signal=INT slicewise process sample:noise:300x300x100000:uint8 "
                "-o pngs/ --scale 2 --backend %1 & "
                "for i in $(seq 600); do ls .slicewise*/plane_0000*.png && break; sleep 0.1; done; "
                "kill -INT $!; wait $!")
                .arg(m_device->capabilities().backend.c_str()));
        VERIFY_CONTAINS(done.output, "plane_0000");
        QCOMPARE(done.status, 130);
        QCOMPARE(m_folder->names(), QStringList{"in.tif"});
    }

    void aMissingGpuIsNoReasonToFallBack()
    {
        if (backendUnderTest() != Backend::Cuda)
            QSKIP("This needs a GPU.");
        const Finished done = run("command slicewise process in.tif -o out.npy --device 99");
        VERIFY_CONTAINS(done.errors, "There is no GPU 99");
        QCOMPARE(done.status, 1);
    }

    void partsFromGnuParallelEqualTheSingleRun()
    {
        if (QStandardPaths::findExecutable("parallel").isEmpty())
            QSKIP("This needs GNU parallel.");
        m_folder->save("in.tif", noise({20, 10, 1, PixelType::Float32}, 44, 1), Axes{2, 22, 1});
        for (const QString reduce : {"none", "max", "min", "sum"}) {
            const Finished done =
                run(QString("set -e; rm -rf parts; mkdir parts; export PARALLEL_HOME=$SCRATCH; seq "
                            "0 4 43 | parallel -j 3 "
                            "slicewise process in.tif --slices '{}:$(({}+4))' --device 0 --backend "
                            "%2 --scale 2 --reduce %1 -o parts/{}.tif; "
                            "slicewise process parts --reduce %1 -o joined.tif --force; "
                            "slicewise process in.tif --scale 2 --reduce %1 -o single.tif --force")
                        .arg(reduce, m_device->capabilities().backend.c_str()));
            QVERIFY2(done.status == 0, qPrintable(done.errors));
            QVERIFY(infoOf("joined.tif").axes == infoOf("single.tif").axes);
            const Stack single = read("single.tif");
            if (reduce != "sum")
                VERIFY_NO(bitDifference(read("joined.tif"), single));
            for (int i = 0; reduce == "sum" && i < 2; ++i)
                VERIFY_NO(differenceBeyond(1e-5 * largestFinite(single[i]), read("joined.tif")[i],
                                           single[i]));
        }
    }
};

QTEST_GUILESS_MAIN(TestProcess)
#include "tst_process.moc"
