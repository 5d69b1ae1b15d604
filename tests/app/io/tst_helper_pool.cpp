#include "app/io/helper/helper_pool.h"
#include "tests/support/environment.h"

#include <fcntl.h>
#include <pthread.h>

#include <filesystem>

using namespace slicewise;
using namespace slicewise::test;

namespace {

// compute-sanitizer connects to each forked process like this, and ends it if the connection goes.
int& toolsConnection()
{
    static int descriptor = -1;
    return descriptor;
}

void connectOnce()
{
    if (toolsConnection() < 0)
        toolsConnection() = open("/dev/zero", O_RDONLY | O_CLOEXEC);
}

std::string fileBehind(int descriptor)
{
    std::error_code closed;
    return std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), closed);
}

} // namespace

// Nothing prepares the helpers, so the first case also covers a late start.
class TestHelperPool : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { QCOMPARE(pthread_atfork(nullptr, nullptr, connectOnce), 0); }

    void aLibraryThatAbortsOrLoopsTakesOnlyItsHelper()
    {
        HelperPool helpers;
        const auto act = [](const std::string& request) {
            limitHelperTime(0.1);
            if (request == "abort")
                std::abort();
            for (volatile bool loops = request == "loop"; loops;) {
            } // NOLINT(bugprone-infinite-loop)
            return request;
        };
        for (const char* fault : {"abort", "loop"}) {
            QVERIFY(!messageFrom<HelperCrashed>([&] { helpers.call(act, fault); }).isEmpty());
            QCOMPARE(helpers.call(act, "answer"), "answer");
        }
    }

    void aHelperKeepsWhatAToolOpenedInIt()
    {
        const auto look = [](const std::string&) { return fileBehind(toolsConnection()); };
        QCOMPARE(HelperPool().call(look, "").c_str(), "/dev/zero");
    }

    void aHelperHasNoTerminal()
    {
        const auto look = [](const std::string& number) { return fileBehind(std::stoi(number)); };
        for (const char* standard : {"0", "1", "2"})
            QCOMPARE(HelperPool().call(look, standard).c_str(), "/dev/null");
    }
};

QTEST_GUILESS_MAIN(TestHelperPool)
#include "tst_helper_pool.moc"
