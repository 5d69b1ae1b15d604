#include "tests/app/cli/command.h"

#include <QStandardPaths>

using namespace slicewise;
using namespace slicewise::test;

class TestAbuse : public QObject {
    Q_OBJECT

    std::optional<Folder> m_folder;

    Finished run(const QString& line) const { return shell(m_folder->path(""), line); }

private slots:
    void init() { m_folder.emplace().write("old.npy", "precious"); }

    void cleanup()
    {
        QCOMPARE(m_folder->names(), QStringList{"old.npy"});
        QCOMPARE(contentsOf(m_folder->path("old.npy")), "precious");
    }

    void anAbsurdRequestIsRefusedAtOnce_data()
    {
        QTest::addColumn<QString>("request");
        for (const char* request :
             {"sample:phantom --scale 1e9", "sample:phantom --scale 1e5",
              "sample:phantom --scale 300 --reduce max", "sample:phantom --scale nan",
              "sample:phantom --scale 1e-320", "sample:phantom --size 0x0",
              "sample:phantom --size 67108864x67108864", "sample:phantom --size 67108864x32",
              "sample:phantom --size 32x67108864", "sample:phantom --size 99999999999x1",
              "sample:phantom --smooth inf", "sample:phantom --pyramid 1e9",
              "sample:phantom --stencil 'I(1e9,0)'", "sample:phantom --edges thin --threshold nan",
              "sample:noise:60000x60000x1:float64 --size 1x1",
              "sample:noise:67108864x67108864x2147483647:float64 --size 1x1"})
            QTest::newRow(request) << request;
    }

    // The limits are on memory and on the processor's time, which a busy machine does not stretch.
    void anAbsurdRequestIsRefusedAtOnce()
    {
        if (isSanitized)
            QSKIP("A sanitizer cannot start within such limits.");
        QFETCH(QString, request);
        for (const QString command : {"process -o old.npy --force ", "compare "}) {
            const Finished done = run("ulimit -v 4000000 -t 1; slicewise " + command + request);
            QVERIFY2(done.status == 1 || done.status == 2,
                     qPrintable(command + QString::number(done.status) + " " + done.errors));
            QVERIFY2(done.errors.trimmed().endsWith('.') || done.errors.trimmed().endsWith('^'),
                     qPrintable(done.errors));
        }
    }

    void aLimitOnMemoryIsTheOneThatIsNamed()
    {
        if (isSanitized)
            QSKIP("A sanitizer cannot start within such limits.");
        VERIFY_CONTAINS(
            run("ulimit -v 2000000; slicewise compare sample:phantom --scale 200").errors,
            "has 2048 MB");
    }

    void aKillDuringAnExportLeavesNothing()
    {
        const Finished done =
            run("exec 3< <(exec slicewise process sample:noise:999x999x999999:uint8 --size 9x9 "
                "--backend cpu"
                " -o old.npy --force 2>&1); read -r line <&3; sleep 0.3; kill -9 $!; wait $!");
        QCOMPARE(done.status, 128 + 9);
    }

    void aFolderThatCannotBeWrittenIsNamed()
    {
        // Not even root may write there.
        for (const QString output : {"/sys/out.tif", "/sys/pictures/"}) {
            const Finished done = run("slicewise process sample:phantom -o " + output);
            QCOMPARE(done.status, 1);
            VERIFY_CONTAINS(done.errors, "Could not write \"" + output);
        }
    }

    void aFullStandardOutputIsAFailure()
    {
        QCOMPARE(run("slicewise info sample:phantom >/dev/full").status, 1);
    }

    void withoutOpenGlTheWindowSaysSo()
    {
        const Finished done =
            run("DISPLAY=$TEST_DISPLAY QT_XCB_GL_INTEGRATION=none slicewise --screenshot w.png");
        QCOMPARE(done.status, 1);
        VERIFY_CONTAINS(done.errors, "no OpenGL 3.3");
    }

    void aDisplayWithNoOtherClientServes_data()
    {
        QTest::addColumn<QString>("request");
        QTest::newRow("doctor") << "doctor";
        QTest::newRow("window") << "--screenshot \"$SCRATCH/w.png\"";
    }

    // With -terminate, the server ends where it would otherwise reset.
    void aDisplayWithNoOtherClientServes()
    {
        QFETCH(QString, request);
        if (QStandardPaths::findExecutable("Xvfb").isEmpty())
            QSKIP("Xvfb is not installed.");
        const Finished done =
            run(QString("read -r number < <(exec Xvfb -displayfd 1 -terminate -nolisten tcp)\n"
                        "trap \"kill $! 2>/dev/null\" EXIT\n"
                        "DISPLAY=:$number slicewise ")
                + request);
        QVERIFY2(done.status == 0, qPrintable(done.errors));
        QVERIFY2(!done.output.contains("There is no display"), qPrintable(done.output));
    }

    void anInputThatShrinksOrVanishesIsNamed_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"in.tif", "in.npy", "in.mat", "pictures/"})
            QTest::newRow(name) << name;
    }

    void anInputThatShrinksOrVanishesIsNamed()
    {
        QFETCH(QString, name);
        const Stack stack = noise({300, 200, 1, PixelType::UInt8}, 40, 1);
        for (const QString change : {"find . -type f -exec truncate -s 700 {} +", "rm -r ./*"}) {
            const Folder folder;
            const SourcePointer source = openSource(folder.save(name, stack));
            QCOMPARE(shell(folder.path(""), change).status, 0);
            const HostStack plane(source->info().shape, 1);
            const QString message = messageFrom<InputError>([&] { source->read(39, plane[0]); });
            if (message.isEmpty()) // A file that is still open has not really gone.
                VERIFY_NO(bitDifference({imageOf(plane[0])}, {stack[39]}));
            else
                VERIFY_CONTAINS(message, QString::fromStdString(folder.path("")));
        }
    }
};

QTEST_GUILESS_MAIN(TestAbuse)
#include "tst_abuse.moc"
