#include "app/machine/qt_application.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QGuiApplication>
#include <QTest>

#include <latch>
#include <semaphore>
#include <thread>

using namespace slicewise;
using namespace slicewise::test;

class TestHeap : public QObject {
    Q_OBJECT

private slots:
    void whatManyThreadsFreeDoesNotAddUp()
    {
        if (isSanitized)
            QSKIP("A sanitizer holds on to what is freed.");
        constexpr int megabytes = 20; // About what a compilation takes.
        constexpr int threadCount = 48;
        const auto work = [] { QCOMPARE(QByteArray(megabytes * 1'000'000LL, 'x').back(), 'x'); };
        work(); // From now on malloc keeps such blocks.
        const double before = residentMegabytes();

        // A thread keeps its arena until it ends.
        std::latch allHaveWorked(threadCount);
        std::binary_semaphore hasWorked(0);
        std::vector<std::jthread> threads;
        for (int i = 0; i < threadCount; ++i) {
            threads.emplace_back([&] {
                work();
                hasWorked.release();
                allHaveWorked.arrive_and_wait();
            });
            hasWorked.acquire();
        }
        threads.clear();
        QCOMPARE_LT(residentMegabytes() - before, 10.0 * megabytes);
    }
};

int main(int count, char** words)
{
    const auto application = makeApplication<QGuiApplication>();
    TestHeap test;
    return QTest::qExec(&test, count, words);
}

#include "tst_heap.moc"
