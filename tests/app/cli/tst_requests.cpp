// What the commands make of a line before they start on it.

#include "tests/app/cli/command.h"

#include <QRegularExpression>

using namespace slicewise;
using namespace slicewise::test;

class TestRequests : public QObject {
    Q_OBJECT

    Folder m_folder;

private slots:
    void letterCaseNeverMatters()
    {
        const Finished done = shell(
            m_folder.path(""),
            "slicewise PROCESS Sample:Noise:8×8x2:Single -O a.npy --Scale 2 --STRATEGY Fastest &&"
            "slicewise process sample:noise:8x8x2:float32 -o b.npy --scale 2 && cmp a.npy b.npy &&"
            "slicewise Info SAMPLE:PHANTOM --JSON && slicewise process --HELP && slicewise "
            "--Version");
        QVERIFY2(done.status == 0, qPrintable(done.errors));
    }

    void anOptionMayBePastedWithATypesetDash()
    {
        const Finished done =
            shell(m_folder.path(""),
                  "slicewise process sample:noise:8x8x2:uint8 –scale 2 —smooth=0.5 -o –dash.npy");
        VERIFY_CONTAINS(done.output, "Wrote –dash.npy: 2 planes of 16 x 16");
    }

    void anOptionNeedsItsStep_data()
    {
        QTest::addColumn<QString>("idle");
        QTest::newRow("process -o c.npy --method nearest") << "--method";
        QTest::newRow("process -o c.npy --along z") << "--along";
        QTest::newRow("compare --threshold 60") << "--threshold";
        QTest::newRow("compare --scale 2 --border zero") << "--border";
        QTest::newRow("--along t") << "--along";
        QTest::newRow("compare --method nearest --no-antialias --border zero --strategies ALL")
            << "";
    }

    void anOptionNeedsItsStep()
    {
        QFETCH(QString, idle);
        const Finished done =
            shell(m_folder.path(""),
                  QString("slicewise %1 sample:noise:8x8x2:uint8").arg(QTest::currentDataTag()));
        QCOMPARE(done.status, idle.isEmpty() ? 0 : 2);
        VERIFY_CONTAINS(done.errors, idle);
    }

    void aSavedFileIsNamedAsWhatItIs()
    {
        m_folder.write("w.json", "\xEF\xBB\xBF{\"Slicewise_Workspace\": 1}");
        m_folder.write("c.json", R"({"version": 1, "strategies": []})");
        for (const auto& [line, cause] :
             {std::pair("info w.json", "it is a workspace"),
              {"process c.json -o g.npy", "it is a saved comparison"}}) {
            const Finished done = shell(m_folder.path(""), QString("slicewise ") + line);
            QCOMPARE(done.status, 1);
            VERIFY_CONTAINS(done.errors, cause);
        }
    }

    void processSaysWhatItClipped()
    {
        const QString line = "slicewise process sample:noise:5x4x3:uint8 --type uint8 -o f.npy";
        const Finished clipped = shell(m_folder.path(""), line + " --stencil 300");
        QCOMPARE(clipped.status, 0);
        VERIFY_CONTAINS(clipped.errors, "warning: Converting to uint8 clipped 60 values.");
        QVERIFY(!shell(m_folder.path(""), line + " --force").errors.contains("clipped"));
    }

    void whatCannotFitIsRefusedAtOnce_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* line :
             {"process sample:phantom --slices :2 --scale 120 -o d.npy",
              "process sample:phantom --slices :1 --scale 100 -o d.png",
              "process sample:phantom --slices :1 --scale 100 -o d.mat",
              "process sample:phantom --slices :1 --scale 100 -o d.tif --compress",
              "compare sample:phantom --scale 100 --strategies grids",
              "process sample:phantom --scale 100 --reduce mean -o d.npy",
              "process sample:phantom --slices :1 --size 67108864x24 -o d.npy",
              "process sample:phantom --slices :1 --size 12x67108864 --smooth 1 -o d.npy",
              "process sample:noise:30000x30000x3:uint16 --reduce max -o d.npy",
              "compare sample:phantom --scale 100 --edges magnitude",
              "compare sample:noise:30000x30000x2:uint8",
              "compare sample:noise:1000x1000x2147483647:uint8 --scale 100"})
            QTest::newRow(line) << line;
    }

    void whatCannotFitIsRefusedAtOnce()
    {
        if (isSanitized)
            QSKIP("A sanitizer needs more address space than that.");
        QFETCH(QString, line);
        // The limit is on the processor's time, which a busy machine does not stretch.
        const Finished done = shell(m_folder.path(""), "ulimit -v 4000000 -t 1; slicewise " + line);
        QCOMPARE(done.status, 1);
        QVERIFY2(done.errors.contains(
                     QRegularExpression(R"(needs (at least )?\d{4,} MB|at least 83.9 GB)")),
                 qPrintable(done.errors));
        QCOMPARE(m_folder.names().filter(QRegularExpression(R"(^d\.)")), QStringList());
    }

    void anyShapeFitsIfItsPixelsDo_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* line :
             {"process sample:noise:9x9x1:uint8 --size 67108864x1 -o e.npy --force",
              "process sample:noise:9x9x1:uint8 --size 1x67108864 -o e.npy --force",
              "process sample:noise:33554432x1x1:uint8 --size 100x1 --smooth 9 -o e.npy --force",
              "process sample:noise:33554432x1x1:uint8 --smooth 9 -o e.npy --force",
              "compare sample:noise:1x1x2147483647:uint8"})
            QTest::newRow(line) << line;
    }

    void anyShapeFitsIfItsPixelsDo()
    {
        if (isSanitized)
            QSKIP("A sanitizer needs more address space than that.");
        QFETCH(QString, line);
        const Finished done =
            shell(m_folder.path(""), "ulimit -v 4000000 -t 30; slicewise " + line);
        QVERIFY2(done.status == 0, qPrintable(done.errors));
    }
};

QTEST_GUILESS_MAIN(TestRequests)
#include "tst_requests.moc"
