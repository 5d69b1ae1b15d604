#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

class TestCorpusResults : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase()
    {
        openOrSkip(m_device);
        requireCorpus();
    }

    void sums_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("options");
        QTest::addColumn<int>("width");
        QTest::addColumn<double>("sum");
        const QString rat = "tiff/rat_head_mri.tif";
        const QString cat = "npy/matlab_chelsea_uint8.npy";
        const QString edges = "--edges threshold --threshold 60 --border valid";
        QTest::newRow("rat, doubled") << rat << "--scale 2" << 192 << 192595460.0;
        QTest::newRow("rat, edges") << rat << edges << 94 << 342128 * 255.0;
        QTest::newRow("rat, doubled edges")
            << rat << "--scale 2 " + edges << 190 << 1093623 * 255.0;
        QTest::newRow("rat, thin") << rat << "--edges thin" << 96 << 44004 * 255.0;
        QTest::newRow("cat, grey") << cat << "--gray" << 451 << 16166008.0;
        QTest::newRow("cat, edges") << cat << edges << 449 << 36185 * 255.0;
    }

    void sums()
    {
        QFETCH(QString, file);
        QFETCH(QString, options);
        QFETCH(int, width);
        QFETCH(double, sum);
        const Stack input = readStack(corpusFile(file));
        for (const Strategy& strategy : strategiesFor(m_device->capabilities())) {
            const Stack result =
                run(*m_device, options.toStdString(), input, strategy.name.c_str());
            QCOMPARE(result.size(), input.size());
            QCOMPARE(result[0].width, width);
            QCOMPARE(sumOf(result), sum);
        }
    }
};

QTEST_GUILESS_MAIN(TestCorpusResults)
#include "tst_corpus_results.moc"
