#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace slicewise;
using namespace slicewise::test;

// The manifest has the values that independent readers get from each file.
class TestCorpusFiles : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { requireCorpus(); }

    void givesItsTrueValues_data()
    {
        QTest::addColumn<QJsonObject>("entry");
        for (const auto entry :
             QJsonDocument::fromJson(contentsOf(corpusFile("manifest.json"))).array()) {
            QTest::newRow(qPrintable(entry.toObject()["path"].toString())) << entry.toObject();
        }
    }

    void givesItsTrueValues()
    {
        QFETCH(const QJsonObject, entry);
        Input input = corpusFile(entry["path"].toString());
        input.options.variable = entry["variable"].toString().toStdString();
        Stack stack = readStack(input);
        // The manifest covers only the planes of the first size.
        std::erase_if(
            stack, [first = stack[0]](const Image& plane) { return plane.width != first.width; });
        if (const QJsonObject axes = entry["axes"].toObject(); !axes.isEmpty())
            QVERIFY(openSource(input)->info().axes
                    == Axes({axes["c"].toInt(), axes["z"].toInt(), axes["t"].toInt()}));
        const QString convention = entry["convention"].toString();
        const QString stored = entry["dtype"].toString().replace("bool", "uint8");
        QCOMPARE(stack[0].type.c_str(), convention.contains("slope") ? "float32" : stored);
        QCOMPARE(std::ssize(stack), entry["planes"].toInt());
        QCOMPARE(stack[0].width, entry["width"].toInt());
        QCOMPARE(stack[0].height, entry["height"].toInt());
        QCOMPARE(stack[0].samples, entry["samples"].toInt());

        const double tolerance = entry["tolerance"].toDouble();
        const double rounding = convention.contains("slope") ? 6e-8 : 1e-9;
        const double sum = entry["sum"].toDouble();
        const auto count = static_cast<double>(stack.size() * stack[0].values.size());
        QVERIFY(std::abs(sumOf(stack) - sum) <= tolerance * count + rounding * std::abs(sum));
        for (const auto item : entry["probes"].toArray()) {
            const QJsonArray probe = item.toArray();
            for (int sample = 0; sample < stack[0].samples; ++sample) {
                const double expected =
                    (probe[3].isArray() ? probe[3][sample] : probe[3]).toDouble();
                const double actual =
                    stack[probe[0].toInt()].at(probe[2].toInt(), probe[1].toInt(), sample);
                QVERIFY2(std::abs(actual - expected) <= tolerance + rounding * std::abs(expected),
                         qPrintable(QString("%1 instead of %2").arg(actual).arg(expected)));
            }
        }
    }

    void givesItsVoxelSize_data()
    {
        QTest::addColumn<QString>("voxel");
        QTest::newRow("nifti/functional.nii") << "4 x 4 x 8 mm";
        QTest::newRow("mrc/EMD-3197.map") << "11.4 x 11.4 x 11.4 Å";
        QTest::newRow("dicom/CT_small.dcm") << "0.6615 x 0.6615 x 5 mm";
    }

    void givesItsVoxelSize()
    {
        QFETCH(QString, voxel);
        const SourcePointer source = openSource(corpusFile(QTest::currentDataTag()));
        QCOMPARE(voxelText(source->info().calibration).c_str(), voxel);
    }
};

QTEST_GUILESS_MAIN(TestCorpusFiles)
#include "tst_corpus_files.moc"
