#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QImage>

#include <sys/resource.h>

using namespace slicewise;
using namespace slicewise::test;

namespace {

using Values = std::vector<double>;

QByteArray element(double group, double number, const char* kind, QByteArray value)
{
    value.append(value.size() % 2, kind == QByteArray("UI") ? '\0' : ' ');
    const auto length = static_cast<double>(value.size());
    return bytesOf<quint16>({group, number}) + kind
           + (kind[0] == 'O' ? QByteArray(2, '\0') + bytesOf<quint32>({length})
                             : bytesOf<quint16>({length}))
           + value;
}

// Two pixels of 12 bits, with rubbish above them. Its slices run against x.
struct Slice {
    int value;
    const char* x;
    const char* instance = "1";
    const char* slope = "1";
    const char* series = "1.2.3";
    const char* frames = "1";

    QByteArray file() const
    {
        const auto number = [](double tag, double v) {
            return element(0x28, tag, "US", bytesOf<quint16>({v}));
        };
        const QByteArray kind = "1.2.840.10008.5.1.4.1.1.2";
        const QByteArray meta =
            element(2, 2, "UI", kind) + element(2, 0x10, "UI", "1.2.840.10008.1.2.1");
        return QByteArray(128, '\0') + "DICM"
               + element(2, 0, "UL", bytesOf<quint32>({double(meta.size())})) + meta
               + element(8, 0x16, "UI", kind) + element(8, 0x60, "CS", "CT")
               + element(0x20, 0xE, "UI", series) + element(0x20, 0x13, "IS", instance)
               + element(0x20, 0x32, "DS", QByteArray(x) + "\\0\\0")
               + element(0x20, 0x37, "DS", R"(0\1\0\0\0\-1)") + number(2, 1)
               + element(0x28, 4, "CS", "MONOCHROME2") + element(0x28, 8, "IS", frames)
               + number(0x10, 1) + number(0x11, 2) + element(0x28, 0x30, "DS", "0.5\\0.25")
               + number(0x100, 16) + number(0x101, 12) + number(0x102, 11) + number(0x103, 1)
               + element(0x28, 0x1052, "DS", "0") + element(0x28, 0x1053, "DS", slope)
               + element(0x7FE0, 0x10, "OW",
                         bytesOf<quint16>({double(0x5000 | (value & 0xFFF)), 0}));
    }
};

} // namespace

class TestFolders : public QObject {
    Q_OBJECT

    std::optional<Folder> m_folder;

    void add(const QString& name, int value, const char* type = "uint8") const
    {
        m_folder->save(name, {parseImage(std::to_string(value), type)});
    }
    std::string path() const { return m_folder->path(""); }

private slots:
    void init() { m_folder.emplace(); }

    void filesComeInNaturalOrderAndClutterIsSkipped()
    {
        for (const int number : {7, 10, 1, 3, 9, 2, 8, 5, 4, 6})
            add(QString(number == 3   ? "T%1.tif"
                        : number == 4 ? "t0%1.tif"
                                      : "t%1.tif")
                    .arg(number),
                number);
        for (const char* clutter : {"._1.tif", ".DS_Store", "Thumbs.db", "notes.txt", "more/x.tif"})
            m_folder->write(clutter, "hello");
        QCOMPARE(cornersOf(path()), Values({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}));
        QCOMPARE(warningsOf(path()), "");
    }

    void allJpegsAreLoadedAndWhatIsLeftOutIsNamed()
    {
        QImage grey(8, 8, QImage::Format_Grayscale8);
        grey.fill(100);
        for (const char* name : {"1.jpg", "2.jpeg", "3.JPG"})
            QVERIFY(grey.save(m_folder->path(name).c_str(), "jpeg"));
        m_folder->write("4.jpg", "hello");
        QCOMPARE(cornersOf(path()), Values({100, 100, 100}));
        VERIFY_CONTAINS(warningsOf(path()), "4.jpg");
    }

    void typesWidenWithoutChangingAValue()
    {
        add("1.tif", 255);
        add("2.npy", -300, "int16");
        add("3.png", 65535, "uint16");
        QCOMPARE(cornersOf(path()), Values({255, -300, 65535}));
        QCOMPARE(openSource(path())->info().shape.type, PixelType::Int32);
        VERIFY_CONTAINS(warningsOf(path()), "int32");
    }

    void filesCanBeTimePointsOrChannels()
    {
        m_folder->save("a.tif", {parseImage("0"), parseImage("1"), parseImage("2")});
        m_folder->save("b.tif", {parseImage("3"), parseImage("4"), parseImage("5")});
        Input input = path();
        QVERIFY(openSource(input)->info().axes == Axes({1, 6, 1}));
        input.options.join = JoinAxis::T;
        QVERIFY(openSource(input)->info().axes == Axes({1, 3, 2}));
        input.options.join = JoinAxis::C;
        QCOMPARE(cornersOf(input), Values({0, 3, 1, 4, 2, 5}));
    }

    void slicesJoinWithinEachFrame()
    {
        const auto save = [&](const char* name, const Values& values, const Axes& axes) {
            Stack stack;
            for (const double value : values)
                stack.push_back(parseImage(std::to_string(value)));
            m_folder->save(name, stack, axes);
        };
        save("a.tif", {0, 1, 6, 7}, {2, 1, 2});
        save("b.tif", {2, 3, 4, 5, 8, 9, 10, 11}, {2, 2, 2});
        Input input = path();
        VERIFY_CONTAINS(warningsOf(input), "differ in their number of slices");
        input.options.join = JoinAxis::Z;
        QCOMPARE(cornersOf(input), Values({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
        QVERIFY(openSource(input)->info().axes == Axes({2, 3, 2}));
        save("c.tif", {0, 1}, {2, 1, 1});
        VERIFY_CONTAINS(messageFrom<UsageError>([&] { openSource(input); }), "along z");
    }

    void aJpegWithAHoleIsRefused()
    {
        QImage picture(64, 64, QImage::Format_Grayscale8);
        for (int i = 0; i < picture.sizeInBytes(); ++i)
            picture.bits()[i] = static_cast<uchar>(i * i / 7);
        QVERIFY(picture.save(m_folder->path("a.jpg").c_str()));
        const std::string holed =
            m_folder->write("b.jpg", contentsOf(m_folder->path("a.jpg")).chopped(300) + "\xFF\xD9");
        VERIFY_CONTAINS(messageFrom<InputError>([&] { readStack(holed); }), "damaged");
    }

    void moreFilesThanMayBeOpenAtOnce()
    {
        for (int i = 0; i < 250; ++i)
            add(QString("%1.tif").arg(i), i);
        rlimit before{};
        getrlimit(RLIMIT_NOFILE, &before);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_NOFILE, &before); });
        const rlimit few{200, before.rlim_max};
        setrlimit(RLIMIT_NOFILE, &few);
        QCOMPARE(sumOf(readStack(path())), 249.0 * 250 / 2);
    }

    void dicomSlicesComeByPositionWithTheirOwnSlopes()
    {
        m_folder->write("patient/a", Slice{30, "-2", "2", "0.5"}.file());
        m_folder->write("patient/b", Slice{-5, "2.0", "2"}.file());
        m_folder->write("patient/c", Slice{40, "-4", "1", "2"}.file());
        m_folder->write("patient/d", Slice{20, "0", "9"}.file());
        QCOMPARE(cornersOf(path()), Values({-5, 20, 15, 80}));
        QCOMPARE(voxelText(openSource(path())->info().calibration), "0.25 x 0.5 x 2 mm");
        QCOMPARE(warningsOf(path()), "");
    }

    void dicomSeriesAreNotMixed()
    {
        m_folder->write("1", Slice{9, "1", "1", "1", "1.2.4"}.file());
        m_folder->write("2", Slice{1, "2"}.file());
        m_folder->write("3", Slice{2, "0"}.file());
        Input input = path();
        QCOMPARE(cornersOf(input), Values({1, 2}));
        VERIFY_CONTAINS(warningsOf(input), "2 series");
        input.options.variable = "0";
        QCOMPARE(cornersOf(input), Values{9});
    }

    void dicomBitsMayLieAtTheTopOfASample()
    {
        const auto highBit = [](double bit) {
            return element(0x28, 0x102, "US", bytesOf<quint16>({bit}));
        };
        const QByteArray file = Slice{0x123, "0"}.file().replace(highBit(11), highBit(15));
        QCOMPARE(cornersOf(m_folder->write("a", file)), Values{0x512});
    }

    void dicomPixelsMayBeFloats()
    {
        const QByteArray head = Slice{0, "0"}.file().chopped(16);
        QCOMPARE(cornersOf(m_folder->write(
                     "a", head + element(0x7FE0, 8, "OF", bytesOf<float>({1.5, 2})))),
                 Values{1.5});
    }

    void aDicomFileThatLacksPixelsIsNotFilledIn()
    {
        const std::string cut = m_folder->write("cut", Slice{1, "0"}.file().chopped(2));
        VERIFY_CONTAINS(messageFrom<InputError>([&] { readStack(cut); }), "cut off");
        const std::string promising =
            m_folder->write("few", Slice{1, "0", "1", "1", "1.2.3", "3"}.file());
        VERIFY_CONTAINS(warningsOf(promising), "1 of 3 planes");
        QCOMPARE(cornersOf(promising), Values{1});
    }
};

QTEST_GUILESS_MAIN(TestFolders)
#include "tst_folders.moc"
