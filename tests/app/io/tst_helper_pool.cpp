#include "app/io/helper/helper_pool.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

using namespace slicewise;
using namespace slicewise::test;

namespace {

// What this program does when it is started as a helper.
std::string act(const std::string& request)
{
    limitHelperTime(request == "loop" ? 0.1 : 60);
    if (request == "abort")
        std::abort();
    for (volatile bool loops = request.ends_with("loop"); loops;) {
    } // NOLINT(bugprone-infinite-loop)
    if (request.starts_with("/proc/self"))
        return std::filesystem::read_symlink(request);
    return request;
}

// Neither gone, nor a zombie that waits for a slow init process.
bool isRunning(const QByteArray& process)
{
    const QByteArray status = contentsOf("/proc/" + process.toStdString() + "/stat");
    return !status.isEmpty() && !status.contains(") Z ");
}

// What this program prints when it plays one that uses helpers, from a copy of its file.
QByteArray outputOfCopy(const std::string& scene)
{
    const Folder folder;
    std::filesystem::copy_file("/proc/self/exe", folder.path("copy"));
    const std::string command =
        "exec " + folder.path("copy") + " --scene " + scene + " >" + folder.path("output");
    [[maybe_unused]] const int status = std::system(command.c_str());
    return contentsOf(folder.path("output"));
}

void play(std::string_view scene, const char* programFile)
{
    if (scene == "replaced") {
        std::filesystem::remove(programFile);
        std::filesystem::create_symlink("/bin/false", programFile);
    }
    HelperPool helpers("test");
    std::fputs(helpers.call(scene == "killed" ? "/proc/self" : "answer").c_str(), stdout);
    std::fflush(stdout);
    if (scene == "killed") {
        alarm(1); // The signal ends this process without a chance to dismiss its helper.
        helpers.call("long loop");
    }
}

} // namespace

class TestHelperPool : public QObject {
    Q_OBJECT

private slots:
    void aLibraryThatAbortsOrLoopsTakesOnlyItsHelper()
    {
        HelperPool helpers("test");
        for (const char* fault : {"abort", "loop"}) {
            QVERIFY(!messageFrom<HelperCrashed>([&] { helpers.call(fault); }).isEmpty());
            QCOMPARE(helpers.call("answer"), "answer");
        }
    }

    void aHelperThatCannotStartIsNoCrash()
    {
        VERIFY_CONTAINS(messageFrom<Error>([] { HelperPool("end at once").call(""); }),
                        "Could not start a helper");
    }

    void aHelperHasNoTerminal()
    {
        HelperPool helpers("test");
        QVERIFY(helpers.call("/proc/self/fd/0").starts_with("socket:"));
        QCOMPARE(helpers.call("/proc/self/fd/1"), "/dev/null");
        QCOMPARE(helpers.call("/proc/self/fd/2"), "/dev/null");
    }

    void aHelperLastsAsLongAsItsPool()
    {
        std::optional<HelperPool> helpers(std::in_place, "test");
        std::string process;
        std::thread([&] { process = helpers->call("/proc/self"); }).join();
        for (const int number : {SIGINT, SIGTERM, SIGHUP})
            QCOMPARE(kill(std::stoi(process), number), 0);
        QCOMPARE(helpers->call("/proc/self"), process);
        helpers.reset();
        QVERIFY(!std::filesystem::exists("/proc/" + process));
    }

    void expectedHelpersStartTogetherAndEndEvenIfUnused()
    {
        const auto countChildren = [] {
            const QByteArray parent = "\nPPid:\t" + QByteArray::number(getpid()) + '\n';
            return std::ranges::count_if(
                QDir("/proc").entryList({"[0-9]*"}), [&](const QString& process) {
                    return contentsOf("/proc/" + process.toStdString() + "/status")
                        .contains(parent);
                });
        };
        std::optional<HelperPool> helpers(std::in_place, "test");
        helpers->expectCallers(3);
        QCOMPARE(countChildren(), 0);
        QCOMPARE(helpers->call("answer"), "answer");
        QCOMPARE(countChildren(), 3);
        helpers.reset();
        QCOMPARE(countChildren(), 0);
    }

    void aStuckHelperEndsWithAProgramThatIsKilled()
    {
        const QByteArray process = outputOfCopy("killed");
        QVERIFY(process.toInt() > 0);
        QTRY_VERIFY(!isRunning(process));
    }

    void aHelperStartsAfterTheProgramsFileIsReplaced()
    {
        QCOMPARE(outputOfCopy("replaced"), "answer");
    }
};

int main(int count, char** words)
{
    if (const std::string_view task = helperTaskIn(count, words); task == "test")
        serveAsHelper(act);
    else if (!task.empty())
        return 1;
    if (count == 3 && words[1] == std::string_view("--scene")) {
        play(words[2], words[0]);
        return 0;
    }
    const QCoreApplication application(count, words);
    TestHelperPool test;
    return QTest::qExec(&test, count, words);
}

#include "tst_helper_pool.moc"
