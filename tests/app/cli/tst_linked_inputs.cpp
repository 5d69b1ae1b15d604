#include "app/formats/hdf5/hdf5_handle.h"
#include "tests/app/cli/command.h"

using namespace slicewise;
using namespace slicewise::test;

class TestLinkedInputs : public QObject {
    Q_OBJECT

    static constexpr std::array<hsize_t, 3> sides{2, 2, 5};
    static constexpr int pixelCount = 20;

    Folder m_folder;

    Finished run(const QString& line) const { return shell(m_folder.path(""), line); }

    Hdf5Handle create(const char* name) const
    {
        return Hdf5Handle(
            H5Fcreate(m_folder.path(name).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    }

    Hdf5Handle createSet(const char* name, hid_t creation, const hsize_t* limits = nullptr) const
    {
        const Hdf5Handle space(H5Screate_simple(3, sides.data(), limits));
        return Hdf5Handle(H5Dcreate2(create(name).get(), "x", H5T_NATIVE_UINT8, space.get(),
                                     H5P_DEFAULT, creation, H5P_DEFAULT));
    }

    void writePlain(const char* name) const
    {
        H5Dwrite(createSet(name, H5P_DEFAULT).get(), H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL,
                 H5P_DEFAULT, QByteArray(pixelCount, 7).data());
    }

    void writeLink(const char* name, const char* target) const
    {
        H5Lcreate_external(target, "x", create(name).get(), "x", H5P_DEFAULT, H5P_DEFAULT);
    }

    void writeVirtual(const char* name, const char* source) const
    {
        const Hdf5Handle space(H5Screate_simple(3, sides.data(), nullptr));
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_virtual(creation.get(), space.get(), source, "x", space.get());
        createSet(name, creation.get());
    }

    void writeNumbered(const char* name, const char* pattern) const
    {
        const std::array<hsize_t, 3> limits{H5S_UNLIMITED, sides[1], sides[2]};
        const std::array<hsize_t, 3> start{};
        const std::array<hsize_t, 3> count{H5S_UNLIMITED, 1, 1};
        const Hdf5Handle block(H5Screate_simple(3, sides.data(), nullptr));
        const Hdf5Handle all(H5Screate_simple(3, sides.data(), limits.data()));
        H5Sselect_hyperslab(all.get(), H5S_SELECT_SET, start.data(), sides.data(), count.data(),
                            sides.data());
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_virtual(creation.get(), all.get(), pattern, "x", block.get());
        createSet(name, creation.get(), limits.data());
    }

    void writeOverRaw(const char* name, const char* raw) const
    {
        m_folder.write(raw, QByteArray(pixelCount, 7));
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_external(creation.get(), raw, 0, pixelCount);
        createSet(name, creation.get());
    }

private slots:
    void init()
    {
        QCOMPARE(run("mkdir -p parts links && ln -sf ../part.h5 links/a.h5").status, 0);
        for (const char* name : {"part.h5", "5%-0.h5", "5%-1.h5", "parts/far.h5"})
            writePlain(name);
        writeLink("link.h5", "part.h5");
        writeLink("chain.h5", "link.h5");
        writeVirtual("virtual.h5", "part.h5");
        writeVirtual("nested.h5", "virtual.h5");
        writeVirtual("escaped.h5", "5%%-1.h5");
        writeVirtual("prefixed.h5", "far.h5");
        writeVirtual("ping.h5", "pong.h5");
        writeVirtual("pong.h5", "ping.h5");
        writeVirtual("broken.h5", "gone.h5");
        writeVirtual("overBroken.h5", "broken.h5");
        writeNumbered("numbered.h5", "5%%-%b.h5");
        writeOverRaw("raw.h5", "pixels.npy");
    }

    void aFileThatTheInputLeadsToIsNeverReplaced_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("output");
        const auto row = [](const char* command, const char* output) {
            QTest::addRow("%s %s", command, output) << command << output;
        };
        row("slicewise compare link.h5 --csv", "part.h5");
        row("slicewise compare chain.h5 --csv", "link.h5");
        row("slicewise compare chain.h5 --csv", "part.h5");
        row("slicewise compare virtual.h5 --save", "part.h5");
        row("slicewise compare nested.h5 --csv", "part.h5");
        row("slicewise compare escaped.h5 --csv", "5%-1.h5");
        row("slicewise compare numbered.h5 --csv", "5%-1.h5");
        row("HDF5_VDS_PREFIX=nowhere:parts slicewise compare prefixed.h5 --csv", "parts/far.h5");
        row("slicewise process raw.h5 --force -o", "pixels.npy");
        row("slicewise process part.h5 raw.h5 --force -o", "pixels.npy");
        row("DISPLAY=$TEST_DISPLAY slicewise link.h5 --view explore --force --screenshot",
            "part.h5");
        row("DISPLAY=$TEST_DISPLAY slicewise links --view explore --force --screenshot", "part.h5");
    }

    void aFileThatTheInputLeadsToIsNeverReplaced()
    {
        QFETCH(QString, command);
        QFETCH(QString, output);
        const std::string path = m_folder.path(qPrintable(output));
        const QByteArray before = contentsOf(path);
        const Finished done = run(command + " " + output);
        QCOMPARE(contentsOf(path), before);
        QCOMPARE(done.status, 1);
        VERIFY_CONTAINS(done.errors, "it is the input");
    }

    // HDF5 itself crashes when it reads their pixels.
    void sourcesThatLeadToEachOtherOpenAndCannotBeRead()
    {
        QCOMPARE(run("slicewise info ping.h5").status, 0);
        const Finished done = run("slicewise process ping.h5 -o ping.npy");
        QCOMPARE(done.status, 1);
        VERIFY_CONTAINS(done.errors, "Could not read \"ping.h5\"");
    }

    void otherFilesStillAre()
    {
        const std::string path = m_folder.write("old.npy", "old");
        QCOMPARE(run("slicewise process nested.h5 -o old.npy --force").status, 0);
        QVERIFY(contentsOf(path).startsWith("\x93NUMPY"));
    }

    void onlySourcesThatAreMissingAreNamed()
    {
        VERIFY_CONTAINS(run("slicewise info overBroken.h5 2>&1").output, "gone.h5");
        for (const QString name : {"nested.h5", "escaped.h5", "numbered.h5"}) {
            const Finished done = run("slicewise info " + name + " 2>&1");
            QCOMPARE(done.status, 0);
            QVERIFY2(!done.output.contains("missing"), qPrintable(done.output));
        }
    }
};

QTEST_GUILESS_MAIN(TestLinkedInputs)
#include "tst_linked_inputs.moc"
