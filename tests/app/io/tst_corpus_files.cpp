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
        const QRegularExpression readable("^(tiff|png|jpeg|npy)/");
        for (const auto entry :
             QJsonDocument::fromJson(contentsOf(corpusFile("manifest.json"))).array()) {
            if (const QString path = entry.toObject()["path"].toString(); path.contains(readable))
                QTest::newRow(qPrintable(path)) << entry.toObject();
        }
    }

    void givesItsTrueValues()
    {
        QFETCH(const QJsonObject, entry);
        const Stack stack = readStack(corpusFile(entry["path"].toString()));
        QCOMPARE(std::ssize(stack), entry["planes"].toInt());
        QCOMPARE(stack[0].width, entry["width"].toInt());
        QCOMPARE(stack[0].height, entry["height"].toInt());
        QCOMPARE(stack[0].samples, entry["samples"].toInt());

        const double tolerance = entry["tolerance"].toDouble();
        const double sum = entry["sum"].toDouble();
        const auto count = static_cast<double>(stack.size() * stack[0].values.size());
        QVERIFY(std::abs(sumOf(stack) - sum) <= tolerance * count + 1e-9 * std::abs(sum));
        for (const auto item : entry["probes"].toArray()) {
            const QJsonArray probe = item.toArray();
            for (int sample = 0; sample < stack[0].samples; ++sample) {
                const double expected =
                    (probe[3].isArray() ? probe[3][sample] : probe[3]).toDouble();
                const double actual =
                    stack[probe[0].toInt()].at(probe[2].toInt(), probe[1].toInt(), sample);
                QVERIFY2(std::abs(actual - expected) <= tolerance,
                         qPrintable(QString("%1 instead of %2").arg(actual).arg(expected)));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestCorpusFiles)
#include "tst_corpus_files.moc"
