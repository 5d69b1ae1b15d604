#include "app/machine/qt_application.h"
#include "app/worker/worker.h"

#include <QGuiApplication>
#include <QTest>

#include <future>

using namespace slicewise;

namespace {

// What the jobs have done, in order: "+name" when one is made, and "-name" when it ends.
class Log {
public:
    void add(const QString& event)
    {
        const std::scoped_lock lock(m_mutex);
        m_events << event;
    }

    QString text() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_events.join(' ');
    }

private:
    mutable std::mutex m_mutex;
    QStringList m_events;
};

class LoggedJob final : public Job {
public:
    LoggedJob(Log& log, QString name, std::function<void()> work)
        : m_log(log), m_name(std::move(name)), m_work(std::move(work))
    {
        m_log.add('+' + m_name);
    }
    ~LoggedJob() override { m_log.add('-' + m_name); }

    Progress advance() override
    {
        m_work();
        return Progress::Idle;
    }

private:
    Log& m_log;
    QString m_name;
    std::function<void()> m_work;
};

JobRequest loggedJob(
    Log& log, const QString& name, const std::function<void()>& work = [] {})
{
    return {[=, &log](Workbench&) { return std::make_unique<LoggedJob>(log, name, work); },
            [&log](const std::exception& error) { log.add(error.what()); }};
}

OpenedDevice openCpu()
{
    return openDevice(Backend::Cpu);
}

} // namespace

class TestJobSlots : public QObject {
    Q_OBJECT

private slots:
    void jobsRunByTurnAndThenByTheAgeOfTheirSlots()
    {
        Log log;
        std::promise<void> submitted;
        Worker worker([all = submitted.get_future().share()] {
            all.wait();
            return openCpu();
        });
        JobSlot late(worker, JobTurn::Late);
        JobSlot older(worker, JobTurn::Middle);
        JobSlot younger(worker, JobTurn::Middle);
        JobSlot early(worker, JobTurn::Early);
        late.start(loggedJob(log, "late"));
        younger.start(loggedJob(log, "younger"));
        older.start(loggedJob(log, "replaced"));
        older.start(loggedJob(log, "older"));
        early.start(loggedJob(log, "early"));
        submitted.set_value();
        QTRY_COMPARE(log.text(), "+early +older +younger +late");
    }

    void allOldJobsEndBeforeANewOneIsMade()
    {
        Log log;
        Worker worker(openCpu);
        JobSlot early(worker, JobTurn::Early);
        JobSlot late(worker, JobTurn::Late);
        // Going out of scope releases the worker too, so a failure here cannot hang the test.
        std::promise<void> submitted;
        early.start(loggedJob(log, "a"));
        late.start(loggedJob(log, "b", [both = submitted.get_future().share()] { both.wait(); }));
        QTRY_COMPARE(log.text(), "+a +b");
        early.start(loggedJob(log, "c"));
        late.start(loggedJob(log, "d"));
        submitted.set_value();
        QTRY_COMPARE(log.text(), "+a +b -a -b +c +d");
    }

    void aJobEndsWithItsSlot()
    {
        Log log;
        Worker worker(openCpu);
        {
            JobSlot slot(worker, JobTurn::Late);
            slot.start(loggedJob(log, "a"));
            QTRY_COMPARE(log.text(), "+a");
        }
        QTRY_COMPARE(log.text(), "+a -a");
    }

    void aReportAfterItsOwnerHasGoneIsDropped()
    {
        int delivered = 0;
        std::function<void()> report;
        {
            QObject owner;
            const Generation generation(owner);
            report = generation.guard([&delivered] { ++delivered; });
            report();
            QTRY_COMPARE(delivered, 1);
            report();
        }
        report();
        QCoreApplication::processEvents();
        QCOMPARE(delivered, 1);
    }
};

int main(int count, char** words)
{
    const auto application = makeApplication<QGuiApplication>();
    TestJobSlots test;
    return QTest::qExec(&test, count, words);
}

#include "tst_job_slots.moc"
