#include "gpu/lab/loop_code.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QProcess>

using namespace slicewise;
using namespace slicewise::test;

class TestLoopCode : public QObject {
    Q_OBJECT

private slots:
    void onlyTheLinesThatDifferAreMarked()
    {
        const auto loops =
            loopCode(std::array{strategyNamed("per-iteration"), strategyNamed("preallocated")});
        QStringList marked;
        for (const CodeLine& line : loops[0]) {
            if (line.differs)
                marked << QString::fromStdString(line.text).trimmed().section('(', 0, 0);
        }
        QCOMPARE(marked.join(' '), "cudaMalloc cudaMalloc cudaMalloc cudaFree cudaFree cudaFree");
    }

    // Every strategy, with each knob at each setting.
    void everyLoopCompiles()
    {
#ifdef NVCC
        std::vector<Strategy> strategies;
        for (const Strategy& strategy : allStrategies()) {
            for (const Knob& knob : allKnobs()) {
                for (int setting = 0; setting < std::ssize(knob.settings); ++setting)
                    strategies.push_back(turned(strategy, knob, setting));
            }
        }
        for (const Strategy& strategy : gridStrategies())
            strategies.insert(strategies.end(),
                              {strategy, strategyNamed(strategy.name + "+rows=packed")});
        QByteArray source;
        int count = 0;
        for (const auto& loop : loopCode(strategies)) {
            source += "namespace loop" + QByteArray::number(++count) + " {\n";
            for (const CodeLine& line : loop)
                source += QByteArray::fromStdString(line.text) + '\n';
            source += "}\n";
        }
        const Folder folder;
        QProcess nvcc;
        nvcc.start(NVCC, {"--Werror=all-warnings", "-c", folder.write("loops.cu", source).c_str(),
                          "-o", folder.path("loops.o").c_str()});
        QVERIFY(nvcc.waitForFinished(120'000));
        QVERIFY2(nvcc.exitCode() == 0, nvcc.readAllStandardError().left(2000));
#else
        QSKIP("This needs nvcc.");
#endif
    }
};

QTEST_GUILESS_MAIN(TestLoopCode)
#include "tst_loop_code.moc"
