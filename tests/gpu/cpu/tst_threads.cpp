// The pool of the C library. Every other suite runs on oneTBB.

#include "gpu/cpu/threads.h"

#include <QTest>

#include <atomic>
#include <future>
#include <thread>

using namespace slicewise::cpu;

namespace {

// Whether every task is done once, with a thread's number that is in range and not in use.
bool sharesOutRightly(int tasks)
{
    std::vector<int> done(tasks);
    std::vector<std::atomic<int>> users(threadCount());
    std::atomic<bool> isShared = false;
    forEachTask(tasks, [&](int task, int thread) {
        if (++users.at(thread) != 1)
            isShared = true;
        ++done[task];
        --users[thread];
    });
    return !isShared && done == std::vector(tasks, 1);
}

} // namespace

class TestThreads : public QObject {
    Q_OBJECT

private slots:
    void everyTaskIsDoneOnceWhoeverAsks()
    {
        const auto ask = [] {
            bool isRight = true;
            for (int tasks = 0; tasks < 2000; ++tasks)
                isRight = isRight && sharesOutRightly(tasks);
            return isRight;
        };
        auto other = std::async(std::launch::async, ask);
        QVERIFY(ask());
        QVERIFY(other.get());
    }

    void aHelpersFailureReachesTheCaller()
    {
        if (threadCount() == 1)
            QSKIP("There is only one core.");
        const auto caller = std::this_thread::get_id();
        std::atomic<bool> hasHelped = false;
        const auto failInHelper = [&](int /*task*/, int /*thread*/) {
            if (std::this_thread::get_id() != caller) {
                hasHelped = true;
                throw std::bad_alloc();
            }
            while (!hasHelped)
                std::this_thread::yield();
        };
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, forEachTask(2, failInHelper));
        QVERIFY(sharesOutRightly(100));
    }
};

QTEST_GUILESS_MAIN(TestThreads)
#include "tst_threads.moc"
