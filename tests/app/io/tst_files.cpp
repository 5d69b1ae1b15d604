#include "app/formats/mat/mat_frame.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QBuffer>
#include <QImage>

using namespace slicewise;
using namespace slicewise::test;

namespace {

QByteArray encoded(const QImage& image, const char* format)
{
    QBuffer buffer;
    image.save(&buffer, format);
    return buffer.data();
}

QByteArray halfOf(const char* format)
{
    QImage image(64, 64, QImage::Format_RGB888);
    for (int i = 0; i < 64 * 64; ++i)
        image.setPixel(i % 64, i / 64, i * 2654435761U);
    const QByteArray whole = encoded(image, format);
    return whole.first(whole.size() / 2);
}

} // namespace

class TestFiles : public QObject {
    Q_OBJECT

    Folder m_folder;

private slots:
    void whatIsWrittenIsReadBack_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("type");
        QTest::addColumn<int>("samples");
        for (const char* name :
             {"стопка 图像.tif", "стопка 图像.npy", "стопка 图像.mat", "стопка 图像/"}) {
            for (const auto& type : pixelTypeNames.entries) {
                for (const int samples : {1, 3}) {
                    const std::string typeName(type.name);
                    if (QByteArray(name).endsWith('/') && typeName != "uint8"
                        && typeName != "uint16")
                        continue;
                    QTest::addRow("%s %s x%d", name, typeName.c_str(), samples)
                        << name << typeName.c_str() << samples;
                }
            }
        }
    }

    // Three pages, which some readers take for one colour picture.
    void whatIsWrittenIsReadBack()
    {
        QFETCH(QString, name);
        QFETCH(QString, type);
        QFETCH(int, samples);
        const Stack stack = noise({7, 5, samples, *pixelTypeNames.find(type.toStdString())}, 3, 1);
        VERIFY_NO(bitDifference(readStack(m_folder.save(name, stack)), stack));
    }

    void npyVariantsAreHonoured_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("type");
        QTest::newRow("Fortran order")
            << npyFile("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }", "\1\4\2\5\3\6")
            << "1 2 3; 4 5 6"
            << "uint8";
        QTest::newRow("big-endian, keys in another order")
            << npyFile("{'shape': (1, 2), 'fortran_order': False, 'descr': '>i2'}", "\1\2\xFF\xFE")
            << "258 -2"
            << "int16";
        QTest::newRow("float16") << npyFile(
            "{'descr': '<f2', 'fortran_order': False, 'shape': (2,)}",
            QByteArray::fromHex("003e00c0"))
                                 << "1.5 -2"
                                 << "float32";
        QTest::newRow("int64") << npyFile(
            "{'descr': '<i8', 'fortran_order': False, 'shape': (1, 1)}",
            QByteArray::fromHex("0000000001000000"))
                               << "4294967296"
                               << "float64";
    }

    void npyVariantsAreHonoured()
    {
        QFETCH(QByteArray, file);
        QFETCH(QString, values);
        QFETCH(QString, type);
        VERIFY_NO(bitDifference(readStack(m_folder.write("named wrongly.png", file)),
                                {parseImage(values.toStdString(), type.toStdString())}));
    }

    void aPngKeepsItsSixteenBits()
    {
        QImage image(2, 1, QImage::Format_Grayscale16);
        std::ranges::copy(std::array<quint16, 2>{513, 65534},
                          reinterpret_cast<quint16*>(image.bits()));
        VERIFY_NO(bitDifference(readStack(m_folder.write("deep.png", encoded(image, "png"))),
                                {parseImage("513 65534", "uint16")}));
    }

    void aBmpWithAGreyPaletteIsGrey()
    {
        QImage image(2, 1, QImage::Format_Indexed8);
        image.setColorTable({qRgb(7, 7, 7), qRgb(200, 200, 200)});
        image.setPixel(0, 0, 1);
        image.setPixel(1, 0, 0);
        VERIFY_NO(bitDifference(readStack(m_folder.write("grey", encoded(image, "bmp"))),
                                {parseImage("200 7", "uint8")}));
        image.setColor(1, qRgb(1, 2, 3));
        QCOMPARE(readStack(m_folder.write("colour", encoded(image, "bmp")))[0].values,
                 std::vector<double>({1, 2, 3, 7, 7, 7}));
    }

    void aPngMayBeLargerThanQtsOwnLimit()
    {
        QImage image(10'000, 10'000, QImage::Format_Mono);
        image.setColorTable({qRgb(0, 0, 0), qRgb(255, 255, 255)});
        image.fill(0);
        image.setPixel(9999, 9999, 1);
        const HostStack plane =
            readFirstPlanes(*openSource(m_folder.write("large", encoded(image, "png"))), 0);
        QCOMPARE(plane[0].row<std::uint8_t>(9999)[plane.shape().rowElements() - 1], 255);
    }

    void aMatFileOfVersion73IsReadBack()
    {
        const Stack stack = noise({7, 5, 1, PixelType::Int16}, 6, 1);
        const StackInfo written{"", {7, 5, 1, PixelType::Int16}, 6, {2, 3, 1}, {1, 2, 3, "µm"}};
        const MatFrame frame = matFrameV73(written);
        QByteArray bytes = QByteArray::fromStdString(frame.head);
        for (const Image& plane : stack) {
            for (int i = 0; i < 35; ++i)
                bytes += bytesOf<qint16>({plane.at(i / 5, i % 5)});
        }
        const std::string path =
            m_folder.write("large.mat", bytes + QByteArray::fromStdString(frame.tail));
        VERIFY_NO(bitDifference(readStack(path), stack));
        QVERIFY(openSource(path)->info().axes == written.axes);
        QVERIFY(openSource(path)->info().calibration == written.calibration);
    }

    void aStackThatIsCutOffKeepsItsWholePlanes_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("tif") << "cut.tif";
        QTest::newRow("npy") << "cut.npy";
    }

    void aStackThatIsCutOffKeepsItsWholePlanes()
    {
        QFETCH(QString, name);
        const Stack stack = noise({40, 40, 1, PixelType::UInt16}, 3, 1);
        const std::string path =
            m_folder.write(name, contentsOf(m_folder.save(name, stack)).first(8000));
        VERIFY_NO(bitDifference(readStack(path), {stack[0], stack[1]}));
        VERIFY_CONTAINS(QString::fromStdString(openSource(path)->info().warnings.at(0)),
                        "is cut off: it holds 2 of 3");
    }

    void aBadFileIsNamedWithTheCause_data()
    {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("cause");
        const auto npyOf = [](const char* type, const char* shape) {
            return npyFile(QByteArray("{'descr': '") + type
                               + "', 'fortran_order': False, 'shape': " + shape + "}",
                           QByteArray(64, 'x'));
        };
        QTest::newRow("empty") << QByteArray() << "is empty";
        QTest::newRow("text") << QByteArray("hello") << "not a TIFF, PNG, JPEG, BMP";
        QTest::newRow("TIFF header alone")
            << QByteArray("II*\0\x08\0\0\0", 8) << "damaged or cut off";
        QTest::newRow("half a PNG") << halfOf("png") << "cut off";
        QTest::newRow("half a JPEG") << halfOf("jpeg") << "cut off";
        QByteArray hugePng = halfOf("png");
        QTest::newRow("PNG that claims too much")
            << hugePng.replace(16, 8, QByteArray::fromHex("0001000000010000")) << "header claims";
        QTest::newRow("complex npy") << npyOf("<c8", "(2, 2)") << "complex";
        QTest::newRow("pickled npy") << npyOf("|O", "(2, 2)") << "object";
        QTest::newRow("npy without pixels") << npyOf("<f4", "(0, 2, 2)") << "no pixels";
        QTest::newRow("npy that promises too much") << npyOf("<f8", "(60000, 60000)") << "cut off";
    }

    void aBadFileIsNamedWithTheCause()
    {
        QFETCH(QByteArray, file);
        QFETCH(QString, cause);
        const std::string path = m_folder.write("bad file", file);
        const QString message = messageFrom<InputError>([&] { readStack(path); });
        VERIFY_CONTAINS(message, path.c_str());
        VERIFY_CONTAINS(message, cause);
    }

    void anUnfinishedOutputLeavesNothing()
    {
        for (const char* name : {"old.tif", "old.npy", "old.mat", "old/plane_0000.png"}) {
            const Folder folder;
            const std::string path = folder.write(name, "precious");
            const QString output = QString(name).section('/', 0, 0);
            const HostStack planes = hostStackOf({ramp(4, 4, "uint8")});
            openWriter({folder.path(output), true, {"", planes.shape(), 2}})->write(planes.batch());
            QCOMPARE(folder.names(), QStringList{output});
            QCOMPARE(contentsOf(path), "precious");
        }
    }
};

QTEST_GUILESS_MAIN(TestFiles)
#include "tst_files.moc"
