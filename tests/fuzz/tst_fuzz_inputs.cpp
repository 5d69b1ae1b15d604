#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

#include <QTest>

using namespace slicewise::test;

// Fuzzing starts from these files. Those called seed-* are good, and the others once were findings.
class TestFuzzInputs : public QObject {
    Q_OBJECT

private slots:
    void noneDoesWorseThanBeRefused_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QFileInfo>("file");
        for (const auto& [name, target] : fuzzTargets) {
            const QFileInfoList files =
                QDir(QString(FIXTURES "/fuzz/") + name.c_str()).entryInfoList(QDir::Files);
            QVERIFY2(!files.isEmpty(), name.c_str());
            for (const QFileInfo& file : files)
                QTest::addRow("%s/%s", name.c_str(), qPrintable(file.fileName()))
                    << name.c_str() << file;
        }
    }

    void noneDoesWorseThanBeRefused()
    {
        QFETCH(QString, target);
        QFETCH(QFileInfo, file);
        const bool isTaken = feed(fuzzTargets.at(target.toStdString()),
                                  contentsOf(file.filePath().toStdString()).toStdString());
        QVERIFY(isTaken || !file.fileName().startsWith("seed-"));
    }
};

QTEST_GUILESS_MAIN(TestFuzzInputs)
#include "tst_fuzz_inputs.moc"
