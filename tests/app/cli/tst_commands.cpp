#include "tests/app/cli/command.h"

#include <QImage>
#include <QJsonArray>

using namespace slicewise;
using namespace slicewise::test;

class TestCommands : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    std::optional<Folder> m_folder;
    const Stack m_stack = noise({20, 10, 1, PixelType::UInt16}, 6, 1);

    Finished run(const QString& line) const { return shell(m_folder->path(""), line); }
    Stack read(const QString& name) const { return readStack(m_folder->path(name)); }
    bool isOnGpu() const { return m_device->capabilities().place == Place::Device; }

private slots:
    void initTestCase() { openOrSkip(m_device); }
    void init() { m_folder.emplace().save("in.tif", m_stack); }

    void infoHasTheAgreedKeys()
    {
        QCOMPARE(run("slicewise info in.tif --json").json(),
                 QJsonObject({{"format", "tiff"},
                              {"width", 20},
                              {"height", 10},
                              {"planes", 6},
                              {"samples", 1},
                              {"dtype", "uint16"},
                              {"axes", QJsonObject{{"c", 1}, {"z", 6}, {"t", 1}}},
                              {"ragged", false},
                              {"voxel_size", QJsonValue()},
                              {"frame_interval_s", QJsonValue()},
                              {"warnings", QJsonArray()},
                              {"complete", true},
                              {"channels", QJsonArray{QJsonObject{{"name", QJsonValue()},
                                                                  {"colour", QJsonValue()}}}},
                              {"affine", QJsonValue()},
                              {"levels", 1},
                              {"array", QJsonObject{{"shape", QJsonArray{6, 10, 20}},
                                                    {"axes", "zyx"},
                                                    {"guessed", false}}}}));
    }

    void processWithoutARecipeCopiesTheChosenSlices()
    {
        QCOMPARE(run("slicewise process in.tif -o out.npy --slices 4:").status, 0);
        VERIFY_NO(bitDifference(read("out.npy"), {m_stack[4], m_stack[5]}));
        QVERIFY(contentsOf(m_folder->path("out.npy")).contains("'shape': (2, 10, 20)"));
    }

    void anInputInBracketsIsNoList()
    {
        m_folder->write("[in.tif]", contentsOf(m_folder->save("other.tif", {m_stack[3]})));
        QCOMPARE(run("slicewise process '[in.tif]' -o out.npy").status, 0);
        VERIFY_NO(bitDifference(read("out.npy"), {m_stack[3]}));
    }

    void processAppliesTheRecipeUnderEveryStrategy()
    {
        const std::string recipe = "--scale 1.5 --edges magnitude --reduce mean";
        for (const Strategy& strategy : strategiesFor(m_device->capabilities())) {
            QCOMPARE(run(QString("slicewise process in.tif -o out.tif --force %1 --strategy %2")
                             .arg(recipe.c_str(), strategy.name.c_str()))
                         .status,
                     0);
            VERIFY_NO(bitDifference(read("out.tif"), test::run(*m_device, recipe, m_stack)));
        }
    }

    void aDecimalCommaLocaleChangesNothing()
    {
        const Finished done = run("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 || exit 77; "
                                  "export LOCPATH=$PWD LC_ALL=de_DE.UTF-8; env printf '%.1f ' 1; "
                                  "slicewise process in.tif -o out.npy --scale 0.5");
        if (done.status == 77)
            QSKIP("This needs the package locales.");
        QVERIFY(done.output.startsWith("1,0 "));
        VERIFY_NO(bitDifference(read("out.npy"), test::run(*m_device, "--scale 0.5", m_stack)));
    }

    void compareHasTheAgreedKeys()
    {
        const Finished done = run("slicewise compare in.tif --json");
        const QJsonObject json = done.json();
        QCOMPARE(done.status, 0);
        QCOMPARE(json["version"].toInt(), 1);
        QCOMPARE(json["backend"].toString(), isOnGpu() ? "cuda" : "cpu");
        QCOMPARE(json["recipe"].toString(), "--scale 2 --method bicubic --edges magnitude");
        QVERIFY(json["identical"].toBool());
        for (const char* key : {"device", "input", "verdict", "winner"})
            QVERIFY2(json.contains(key), key);

        const QJsonArray lanes = json["strategies"].toArray();
        QCOMPARE(lanes.size(), 2);
        QCOMPARE(lanes[0]["name"].toString(), "per-iteration");
        const int slices = json["slices"].toInt(); // A busy machine races fewer within the budget.
        QVERIFY(slices >= 1 && slices <= 6);
        QCOMPARE(lanes[0]["allocations"].toInt(), slices * (isOnGpu() ? 3 : 2));
        QCOMPARE(lanes[0]["frees"], lanes[0]["allocations"]);
        QCOMPARE(lanes[1]["allocations"].toInt(-1), 0);
        QCOMPARE(lanes[1]["bytes_uploaded"].toInt(-1), isOnGpu() ? slices * 400 : 0);
        QCOMPARE(lanes[1]["bytes_downloaded"].toInt(-1), 0);
        QCOMPARE(lanes[1]["digest"], lanes[0]["digest"]);
        QVERIFY(lanes[1]["samples"].toInt() >= 10);
        QVERIFY(lanes[1]["setup_ms"].toDouble() > 0 && lanes[1]["peak_bytes"].toDouble() > 0);
        QCOMPARE(lanes[1]["wall_ms"].toObject().keys(), QStringList({"high", "low", "median"}));
        QCOMPARE(lanes[1]["phases_ms"].toObject().keys(),
                 QStringList({"allocate", "compute", "download", "free", "other", "upload"}));
    }

    void allMeansWhatTheBackEndCanRun()
    {
        const QJsonObject json = run("slicewise compare in.tif --strategies all --json").json();
        QCOMPARE(json["strategies"].toArray().size(), isOnGpu() ? 8 : 3);
        QCOMPARE(json["skipped"].toArray().size(), isOnGpu() ? 0 : 5);
        QVERIFY(json["identical"].toBool());
        VERIFY_CONTAINS(
            run("slicewise compare in.tif --strategies graph+allocate=always,fastest").output,
            "graph+allocate=always did not run.");
    }

    void exportsKeepAFileNameAsText()
    {
        m_folder->save("=1+1,\"x\".tif", m_stack);
        QCOMPARE(run("slicewise compare =1* --csv t.csv --trace t.json --save s.json").status, 0);
        const QList<QByteArray> rows = contentsOf(m_folder->path("t.csv")).trimmed().split('\n');
        QCOMPARE(rows.size(), 3);
        QVERIFY(rows[1].startsWith("\"per-iteration\",\"'=1+1,\"\"x\"\".tif\",\"'--scale 2"));

        const auto json = [this](const char* name) {
            return QJsonDocument::fromJson(contentsOf(m_folder->path(name)));
        };
        QCOMPARE(json("s.json")["input"].toString(), "=1+1,\"x\".tif");
        int allocations = 0;
        for (const QJsonValue event : json("t.json")["traceEvents"].toArray())
            allocations +=
                event["ph"] == "X" && event["name"] == "allocate" && event["dur"].toDouble() > 0;
        QCOMPARE(allocations, json("s.json")["strategies"][0]["allocations"].toInt(-1));
    }

    void doctorSkipsTheDisplayWhereThereIsNone()
    {
        const auto outcomes = [this](const QString& line) {
            QStringList words;
            for (const QJsonValue check : run(line).json()["checks"].toArray()) {
                if (!check["skipped"].toBool())
                    words << check["name"].toString() + (check["ok"].toBool() ? "" : " failed");
            }
            return words.join(", ");
        };
        const QString headless = isOnGpu() ? "driver, runtime, architecture, kernel" : "kernel";
        QCOMPARE(outcomes("slicewise doctor --json"), headless + (isOnGpu() ? ", nvrtc" : ""));
        VERIFY_CONTAINS(outcomes("DISPLAY=$TEST_DISPLAY slicewise doctor --json"),
                        headless + ", opengl");
    }

    void onlyAutoFallsBackToTheCpu()
    {
        // An empty list would hide the GPU too, but compute-sanitizer drops empty variables.
        const QString withoutGpu =
            "CUDA_VISIBLE_DEVICES=-1 command slicewise process in.tif -o out.npy";
        const Finished refused = run(withoutGpu + " --backend cuda");
        QVERIFY2(refused.status == 1, qPrintable(refused.output + refused.errors));
        QCOMPARE(m_folder->names(), QStringList{"in.tif"});
        VERIFY_CONTAINS(run(withoutGpu).errors, "Using the CPU back end.");
        VERIFY_NO(bitDifference(read("out.npy"), m_stack));
    }

    void aScreenshotShowsTheWindow()
    {
        QCOMPARE(run("DISPLAY=$TEST_DISPLAY slicewise in.tif --scale 2 --screenshot w.png").status,
                 0);
        const QImage image(QString::fromStdString(m_folder->path("w.png")));
        QSet<QRgb> greys; // Along a line through both pictures.
        for (int x = 0; x < image.width(); ++x)
            greys.insert(image.pixel(x, image.height() / 2));
        QVERIFY(greys.size() > 40);
    }

    void aFailureNamesItsCauseAndLosesNothing_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* line, int status, const char* message) {
            QTest::newRow(line) << line << status << message;
        };
        row("slicewise info gone.tif", 1, "\"gone.tif\"");
        row("slicewise process in.tif -o old.npy", 1, "--force");
        row("slicewise process in.tif -o ./in.tif --force", 1, "it is the input");
        row("slicewise process in.tif -o no/out.npy", 1, "its folder does not exist");
        row("ulimit -f 1; slicewise process in.tif -o old.npy --force", 1, "File too large");
        row("slicewise compare in.tif --csv in.tif", 1, "it is the input");
        row("slicewise compare in.tif --save a --csv ./a", 1, "named for two outputs");
        row("slicewise compare in.tif --strategies graph+allocate=pool", 1, "cannot run here");
        row("slicewise in.tif", 1, "There is no display");
        row("slicewise process in.tif -o out.gif", 2, ".ome.zarr or .tif");
        row("slicewise process sample:noise:60000x60000x90000:float64 -o out.npy", 1,
            "the disk has");
        row("ulimit -f 1; slicewise process in.tif -o out.tif --compress", 1, "File too large");
        row("slicewise process . -o in.tif --force", 1, "in the input folder");
        row("slicewise process in.tif -o ./ --force", 1, "it holds the input");
        row("slicewise process in.tif -o /proc/", 1, "it is a mount point");
        row("slicewise process in.tif -o out/ --type float32", 2, "uint8 or uint16");
        row("slicewise process in.tif -o out.png", 2, "one plane");
        row("slicewise process in.tif -o out.npy --compress", 2, ".tif");
        row("slicewise info in.tif --channel 1", 2, "channels 0 to 0");
        row("slicewise info in.tif --frames 1:", 2, "frames 0 to 0");
        row("slicewise info in.tif --variable x", 2, "nothing to choose");
        row("slicewise info in.tif --axes tzyx", 2, "a letter for each axis");
        row("slicewise info sample:phantom --axes zyx", 2, "cannot name the axes");
        row("slicewise info in.tif --raw 4x4:uint8", 2, "WxHxN:TYPE");
        row("slicewise info in.tif --device one", 2, "--device");
        row("slicewise process in.tif", 2, "--output");
        row("slicewise process in.tif -o out.npy --scale 1,500", 2, "ambiguous");
        row("slicewise process in.tif -o out.npy --scale nan", 2, "--scale");
        row("slicewise process in.tif -o out.npy --size 0x0", 2, "--size");
        row("slicewise process in.tif -o out.npy --scale 2 --size 4x4", 2, "excludes");
        row("slicewise process in.tif -o out.npy --method spline", 2, "bicubic");
        row("slicewise process in.tif -o out.npy --slices 6:", 2, "planes 0 to 5");
        row("slicewise compare in.tif --strategies quick", 2, "preallocated");
        row("slicewise compare sample:noise:4x4:uint8", 2, "sample:noise:WxHxN:TYPE");
    }

    void aFailureNamesItsCauseAndLosesNothing()
    {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, message);
        const std::string old = m_folder->write("old.npy", "precious");
        const Finished done = run(line);
        VERIFY_CONTAINS(done.errors, message);
        QCOMPARE(done.status, status);
        QCOMPARE(done.output, "");
        QCOMPARE(m_folder->names(), QStringList({"in.tif", "old.npy"}));
        QCOMPARE(contentsOf(old), "precious");
        VERIFY_NO(bitDifference(read("in.tif"), m_stack));
    }
};

QTEST_GUILESS_MAIN(TestCommands)
#include "tst_commands.moc"
