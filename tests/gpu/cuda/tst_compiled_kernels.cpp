// Where compiled kernels are kept, and how they are compiled in the background. Neither needs a
// GPU.

#include "gpu/cuda/background_compiler.h"
#include "gpu/cuda/kernel_store.h"

#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <semaphore>

using namespace slicewise;
using namespace slicewise::cuda;
namespace fs = std::filesystem;

class TestCompiledKernels : public QObject {
    Q_OBJECT

    static std::vector<fs::path> filesIn(const fs::path& folder)
    {
        return {fs::directory_iterator(folder), fs::directory_iterator()};
    }

private slots:
    void aKernelIsFoundAgainOnlyForItsTextAndCard()
    {
        const QTemporaryDir home;
        const fs::path folder = home.filePath("new/kernels").toStdString();
        const std::string image("\x7f"
                                "ELF\0\n\r\0",
                                8);
        KernelStore(folder, 90).keep("text", image);
        QCOMPARE(KernelStore(folder, 90).find("text"), image);
        QVERIFY(!KernelStore(folder, 90).find("text "));
        QVERIFY(!KernelStore(folder, 86).find("text"));
        QCOMPARE(fs::status(folder).permissions(), fs::perms::owner_all);
    }

    void aDamagedFileIsNotUsed()
    {
        const QTemporaryDir folder;
        const KernelStore store(folder.path().toStdString(), 90);
        for (const int bytes : {0, 32, 35}) {
            store.keep("text", "image");
            QVERIFY(store.find("text"));
            fs::resize_file(filesIn(folder.path().toStdString()).at(0), bytes);
            QVERIFY(!store.find("text"));
        }
    }

    void aFolderThatCannotBeWrittenKeepsNothing()
    {
        for (const char* folder : {"", "/dev/null/kernels"}) {
            KernelStore(folder, 90).keep("text", "image");
            QVERIFY(!KernelStore(folder, 90).find("text"));
        }
    }

    void theStalestKernelsGoAndOtherFilesStay()
    {
        const QTemporaryDir folder;
        const fs::path path = folder.path().toStdString();
        const KernelStore store(path, 90);
        std::ofstream(path / "mine.kernel") << "notes";
        store.keep("stale", "image");
        store.keep("used", "image");
        for (const fs::path& file : filesIn(path))
            fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
        QVERIFY(store.find("used"));
        for (std::size_t i = 1; i < KernelStore::mostFiles; ++i)
            store.keep(std::to_string(i), "image");
        QVERIFY(!store.find("stale") && store.find("used") && fs::exists(path / "mine.kernel"));
        QCOMPARE(filesIn(path).size(), KernelStore::mostFiles + 1);
    }

    void onlyWhatIsStillAwaitedIsCompiled()
    {
        std::binary_semaphore hasBegun(0);
        std::binary_semaphore mayEnd(0);
        std::string compiled;
        BackgroundCompiler compiler([&](const std::string& text) {
            if (text == "a") {
                hasBegun.release();
                mayEnd.acquire();
            }
            compiled += text;
            return "image of " + text;
        });

        Compilations awaited;
        QVERIFY(!compiler.take("a", awaited));
        hasBegun.acquire();
        for (const char* text : {"b", "c", "d"}) { // As a slider moves on.
            awaited.clear();
            compiler.take(text, awaited);
        }
        const bool hasEndedEarly = awaited.at(0)();
        mayEnd.release();
        QVERIFY(!hasEndedEarly);
        QTRY_VERIFY(awaited[0]());
        QCOMPARE(compiled, "ad");
        QCOMPARE(compiler.take("d", awaited), "image of d");
        QCOMPARE(compiler.take("a", awaited), "image of a");
    }
};

QTEST_GUILESS_MAIN(TestCompiledKernels)
#include "tst_compiled_kernels.moc"
