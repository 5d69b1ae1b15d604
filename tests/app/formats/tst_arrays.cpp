#include "app/formats/hdf5/hdf5_handle.h"
#include "app/io/input_text.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QtEndian>
#include <matio.h>
#include <zlib.h>

#include <numeric>

using namespace slicewise;
using namespace slicewise::test;

namespace {

using Values = std::vector<double>;

Values counting(int count)
{
    Values values(count);
    std::iota(values.begin(), values.end(), 0);
    return values;
}

QByteArray npyOf(const char* shape, int count, const char* isFortran = "False")
{
    return npyFile(QByteArray("{'descr': '<u2', 'fortran_order': ") + isFortran
                       + ", 'shape': " + shape + "}",
                   bytesOf<quint16>(counting(count)));
}

QByteArray& put(QByteArray& header, int at, const QByteArray& bytes)
{
    return header.replace(at, bytes.size(), bytes);
}

QByteArray niftiHeader(Values sides, int type, int bits, double slope, bool isBigEndian = false)
{
    QByteArray header(352, '\0');
    sides.insert(sides.begin(), static_cast<double>(sides.size()));
    put(header, 0, bytesOf<qint32>({348}, isBigEndian));
    put(header, 40, bytesOf<qint16>(sides, isBigEndian));
    put(header, 70, bytesOf<qint16>({double(type), double(bits)}, isBigEndian));
    put(header, 108, bytesOf<float>({352, slope, 10}, isBigEndian));
    return put(header, 344, "n+1");
}

// Of two pixels.
QByteArray mrcHeader(int mode, bool isBigEndian = false)
{
    QByteArray header(1024, '\0');
    put(header, 0, bytesOf<qint32>({2, 1, 1, double(mode)}, isBigEndian));
    return put(header, 64, bytesOf<qint32>({1, 2, 3}, isBigEndian));
}

QByteArray gzipped(const Folder& folder, const QByteArray& bytes)
{
    gzFile file = gzopen(folder.path("packed").c_str(), "wb1");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
    return contentsOf(folder.path("packed"));
}

constexpr std::array<hsize_t, 3> dataSetSides{2, 2, 5};

void writeDataSet(const Hdf5Handle& file)
{
    const Hdf5Handle space(H5Screate_simple(3, dataSetSides.data(), nullptr));
    const Hdf5Handle set(H5Dcreate2(file.get(), "x", H5T_NATIVE_DOUBLE, space.get(), H5P_DEFAULT,
                                    H5P_DEFAULT, H5P_DEFAULT));
    H5Dwrite(set.get(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, counting(20).data());
}

Input with(const std::string& path, const char* variable, const char* axes = "")
{
    Input input(path);
    input.options.variable = variable;
    input.options.axes = axes;
    return input;
}

} // namespace

class TestArrays : public QObject {
    Q_OBJECT

    Folder m_folder;

private slots:
    void aGuessAboutColourIsStatedAndCanBeOverridden()
    {
        const std::string thin = m_folder.write("thin.npy", npyOf("(64, 64, 1)", 4096));
        QCOMPARE(openSource(thin)->info().planes, 64);
        VERIFY_CONTAINS(warningsOf(thin), "(64, 64, 1) as zyx, so its planes are grey");
        VERIFY_NO(bitDifference(readStack(with(thin, "", "YXC")), {ramp(64, 64, "uint16")}));
        QCOMPARE(warningsOf(with(thin, "", "yxc")), "");

        const std::string small = m_folder.write("small.npy", npyOf("(1, 4, 4)", 16));
        VERIFY_CONTAINS(warningsOf(small), "guess");
        QCOMPARE(openSource(with(small, "", "yxs"))->info().shape.samples, 4);
        VERIFY_CONTAINS(messageFrom<UsageError>([&] { openSource(with(small, "", "yx")); }),
                        "(1, 4, 4)");
    }

    void namedAxesPutChannelsFirstInEitherOrderOfStorage()
    {
        const Input rows = with(m_folder.write("c.npy", npyOf("(2, 3, 1, 2)", 12)), "", "czyx");
        QCOMPARE(cornersOf(rows), Values({0, 6, 2, 8, 4, 10}));
        const Input columns =
            with(m_folder.write("f.npy", npyOf("(2, 3, 1, 2)", 12, "True")), "", "czyx");
        QCOMPARE(cornersOf(columns), counting(6));
        QCOMPARE(readStack(columns)[5].values, Values({5, 11}));
        QVERIFY(openSource(columns)->info().axes == Axes({2, 3, 1}));
    }

    void rawFilesTakeAnOffsetAndAByteOrder()
    {
        Input input = m_folder.write("raw", "II*" + bytesOf<qint16>({-2, 258, 3, 4, 5}, true));
        setInputOption(input, "--raw", "2x1x2:int16:3:be");
        VERIFY_NO(bitDifference(readStack(input),
                                {parseImage("-2 258", "int16"), parseImage("3 4", "int16")}));
        VERIFY_CONTAINS(warningsOf(input), "2 more bytes");
        setInputOption(input, "--raw", "60000x60000x9:float64");
        VERIFY_CONTAINS(messageFrom<InputError>([&] { openSource(input); }), "cut off");
    }

    void niftiIsScaledAndKeepsItsNans()
    {
        const QByteArray scaled =
            niftiHeader({2, 1}, 4, 16, 0.5, true) + bytesOf<qint16>({-4, 6}, true);
        VERIFY_NO(
            bitDifference(readStack(m_folder.write("a", scaled)), {parseImage("8 13", "float32")}));
        const QByteArray unscaled =
            niftiHeader({2, 1}, 16, 32, 0) + bytesOf<float>({NAN, INFINITY});
        VERIFY_NO(bitDifference(readStack(m_folder.write("a", unscaled)),
                                {parseImage("nan inf", "float32")}));
        const QByteArray complex = niftiHeader({1, 1}, 32, 64, 0) + bytesOf<float>({1, 2});
        VERIFY_CONTAINS(messageFrom<InputError>([&] { openSource(m_folder.write("a", complex)); }),
                        "complex");

        m_folder.write("pair.hdr", put(put(QByteArray(scaled).remove(348, 99), 344, "ni1"), 108,
                                       QByteArray(4, '\0')));
        QCOMPARE(cornersOf(m_folder.write("pair.img", scaled.last(4))), Values{8});
    }

    void gzipIsReadInAnyOrderAndChecked()
    {
        const Stack stack = noise({512, 512, 1, PixelType::UInt16}, 20, 1);
        QByteArray plain = niftiHeader({512, 512, 20}, 512, 16, 0);
        for (const Image& plane : stack)
            plain += bytesOf<quint16>(plane.values);
        QByteArray packed =
            gzipped(m_folder, plain.first(1000)) + gzipped(m_folder, plain.mid(1000));
        const SourcePointer source = openSource(m_folder.write("a", packed));
        const HostStack plane(source->shape(0), 1);
        for (const int index : {19, 9, 0, 18, 10}) {
            source->read(index, plane[0]);
            VERIFY_NO(bitDifference({imageOf(plane[0])}, {stack[index]}));
        }
        VERIFY_CONTAINS(warningsOf(m_folder.write("b", packed.chopped(9))), "of 20 planes");
        packed = gzipped(m_folder, plain);
        packed[packed.size() - 6] = static_cast<char>(~packed[packed.size() - 6]);
        VERIFY_CONTAINS(messageFrom<InputError>([&] { readStack(m_folder.write("c", packed)); }),
                        "damaged");
    }

    void mrcModesGiveTheirTypes_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("type");
        const auto row = [](const char* name, const QByteArray& file, const char* values,
                            const char* type) { QTest::newRow(name) << file << values << type; };
        QByteArray imod = mrcHeader(0);
        row("mode 0", imod + "\xFF\1", "-1 1", "int8");
        row("IMOD's flag set", put(imod, 152, bytesOf<qint32>({1146047817, 1})) + "\xFF\1", "-1 1",
            "int8");
        row("IMOD's flag clear", put(imod, 156, bytesOf<qint32>({0})) + "\xFF\1", "255 1", "uint8");
        row("big-endian without a stamp", mrcHeader(1, true) + bytesOf<qint16>({-2, 258}, true),
            "-2 258", "int16");
        row("mode 6", mrcHeader(6) + bytesOf<quint16>({65535, 2}), "65535 2", "uint16");
        row("mode 12", mrcHeader(12) + QByteArray::fromHex("003e00c0"), "1.5 -2", "float32");
    }

    void mrcModesGiveTheirTypes()
    {
        QFETCH(QByteArray, file);
        QFETCH(QString, values);
        QFETCH(QString, type);
        VERIFY_NO(bitDifference(readStack(m_folder.write("map", file)),
                                {parseImage(values.toStdString(), type.toStdString())}));
    }

    void otherMrcModesAreRefusedByNumber()
    {
        const std::string path = m_folder.write("map", mrcHeader(4) + QByteArray(16, '\0'));
        VERIFY_CONTAINS(messageFrom<InputError>([&] { openSource(path); }),
                        "mode, 4, is not supported: it holds complex");
    }

    void matVariablesAreListedAndRead_data()
    {
        QTest::addColumn<int>("version");
        QTest::addColumn<int>("compression");
        QTest::newRow("5") << int(MAT_FT_MAT5) << int(MAT_COMPRESSION_NONE);
        QTest::newRow("7") << int(MAT_FT_MAT5) << int(MAT_COMPRESSION_ZLIB);
        QTest::newRow("7.3") << int(MAT_FT_MAT73) << int(MAT_COMPRESSION_ZLIB);
    }

    void matVariablesAreListedAndRead()
    {
        QFETCH(int, version);
        QFETCH(int, compression);
        const std::string path = m_folder.path(QTest::currentDataTag());
        Values values = counting(36);
        std::array<std::size_t, 4> sides{2, 3, 3, 2};
        std::array<std::size_t, 2> one{1, 1};
        std::array<const char*, 1> fields{"inner"};
        mat_complex_split_t parts{values.data(), values.data()};
        matvar_t* outer = Mat_VarCreateStruct("s", 2, one.data(), fields.data(), 1);
        Mat_VarSetStructFieldByIndex(
            outer, 0, 0,
            Mat_VarCreate("inner", MAT_C_DOUBLE, MAT_T_DOUBLE, 3, sides.data(), values.data(), 0));
        mat_t* file = Mat_CreateVer(path.c_str(), nullptr, mat_ft(version));
        for (matvar_t* variable :
             {Mat_VarCreate("a", MAT_C_DOUBLE, MAT_T_DOUBLE, 4, sides.data(), values.data(), 0),
              outer,
              Mat_VarCreate("z", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, sides.data(), &parts,
                            MAT_F_COMPLEX)}) {
            Mat_VarWrite(file, variable, matio_compression(compression));
            Mat_VarFree(variable);
        }
        Mat_Close(file);

        VERIFY_CONTAINS(messageFrom<ChoiceNeeded>([&] { openSource(path); }),
                        "a  2 x 3 x 3 x 2 double\n  s.inner  2 x 3 x 3 double");
        QCOMPARE(cornersOf(with(path, "a")), Values({0, 6, 12, 18, 24, 30}));
        VERIFY_NO(
            bitDifference({readStack(with(path, "s.inner"))[1]}, {parseImage("6 8 10; 7 9 11")}));
        QCOMPARE(readStack(with(path, "a", "zyxt"))[3].values,
                 Values({19, 25, 31, 21, 27, 33, 23, 29, 35}));
        VERIFY_CONTAINS(messageFrom<InputError>([&] { openSource(with(path, "z")); }), "complex");
        const std::string cut = m_folder.write("cut", contentsOf(path).chopped(100));
        VERIFY_CONTAINS(messageFrom<InputError>([&] { readStack(with(cut, "a")); }), "cut off");
        if (version == MAT_FT_MAT5 && compression == MAT_COMPRESSION_ZLIB) {
            QByteArray bytes = contentsOf(path);
            ++bytes[136 + qFromLittleEndian<quint32>(bytes.data() + 132) - 1]; // Its checksum.
            const std::string damaged = m_folder.write("damaged", bytes);
            VERIFY_CONTAINS(messageFrom<InputError>([&] { readStack(with(damaged, "a")); }),
                            "damaged");
        }
    }

    void hdf5ChunksMayRunAcrossPlanes()
    {
        const std::string path = m_folder.path("data");
        {
            const std::array<hsize_t, 3> sides{5, 2, 6};
            const std::array<hsize_t, 3> chunk{2, 1, 4};
            const Hdf5Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
            const Hdf5Handle group(
                H5Gcreate2(file.get(), "scan", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
            const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
            H5Pset_chunk(creation.get(), 3, chunk.data());
            H5Pset_deflate(creation.get(), 1);
            for (const int rank : {1, 3}) {
                const Hdf5Handle space(H5Screate_simple(rank, sides.data(), nullptr));
                const Hdf5Handle set(H5Dcreate2(
                    group.get(), rank == 1 ? "angles" : "data", H5T_STD_I16BE, space.get(),
                    H5P_DEFAULT, rank == 1 ? H5P_DEFAULT : creation.get(), H5P_DEFAULT));
                H5Dwrite(set.get(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                         counting(60).data());
            }
        }
        QCOMPARE(cornersOf(path), Values({0, 12, 24, 36, 48})); // It is the only picture.
        VERIFY_NO(bitDifference({readStack(path)[0]}, {ramp(6, 2, "int16")}));
        VERIFY_NO(bitDifference(readStack(with(path, "scan/angles")), {ramp(5, 1, "int16")}));
        VERIFY_CONTAINS(messageFrom<ChoiceNeeded>([&] { openSource(with(path, "x")); }),
                        "/scan/data  5 x 2 x 6 int16");
    }

    void hdf5DataMayLieInOtherFiles()
    {
        const auto create = [&](const char* name) {
            return Hdf5Handle(
                H5Fcreate(m_folder.path(name).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
        };
        writeDataSet(create("part.h5"));
        H5Lcreate_external("part.h5", "x", create("linked.h5").get(), "data", H5P_DEFAULT,
                           H5P_DEFAULT);
        const Hdf5Handle space(H5Screate_simple(3, dataSetSides.data(), nullptr));
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        H5Pset_virtual(creation.get(), space.get(), "part.h5", "x", space.get());
        {
            const Hdf5Handle set(H5Dcreate2(create("virtual.h5").get(), "x", H5T_NATIVE_DOUBLE,
                                            space.get(), H5P_DEFAULT, creation.get(), H5P_DEFAULT));
        }
        for (const char* name : {"linked.h5", "virtual.h5"}) {
            QCOMPARE(cornersOf(m_folder.path(name)), Values({0, 10}));
            QCOMPARE(warningsOf(m_folder.path(name)), "");
        }
        QVERIFY(QFile::remove(m_folder.path("part.h5").c_str()));
        VERIFY_CONTAINS(warningsOf(m_folder.path("virtual.h5")), "part.h5");
        VERIFY_CONTAINS(messageFrom<InputError>([&] { openSource(m_folder.path("linked.h5")); }),
                        "part.h5");
    }

    void matFilesOfH5pyKeepMatlabsAxes()
    {
        const std::string path = m_folder.path("h5py.mat");
        Mat_Close(Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT73));
        {
            const Hdf5Handle file(H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT));
            writeDataSet(file);
            const Hdf5Handle text(H5Tcopy(H5T_C_S1));
            H5Tset_size(text.get(), 6);
            H5Tset_strpad(text.get(), H5T_STR_NULLPAD);
            const Hdf5Handle attribute(H5Acreate_by_name(
                file.get(), "x", "MATLAB_class", text.get(),
                Hdf5Handle(H5Screate(H5S_SCALAR)).get(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
            H5Awrite(attribute.get(), text.get(), "double");
        }
        VERIFY_NO(bitDifference({readStack(with(path, "x"))[1]},
                                {parseImage("10 15; 11 16; 12 17; 13 18; 14 19")}));
    }

    void matVersion4IsRefusedByName()
    {
        const std::string path =
            m_folder.write("old.mat", bytesOf<qint32>({0, 1, 1, 0, 2}) + "x" + QByteArray(9, '\0'));
        VERIFY_CONTAINS(messageFrom<InputError>([&] { openSource(path); }), "version 4");
    }
};

QTEST_GUILESS_MAIN(TestArrays)
#include "tst_arrays.moc"
