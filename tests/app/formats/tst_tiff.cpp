#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <tiffio.h>

#include <numeric>

using namespace slicewise;
using namespace slicewise::test;

namespace {

using Values = std::vector<double>;

struct Page {
    Values values{0};
    int width = 1;
    int samples = 1;
    int compression = COMPRESSION_NONE;
    std::string description = {};
    std::uint32_t kind = 0;
};

// Of uint16, with libtiff, which puts each page's tags after its pixels.
std::string writeTiff(const std::string& path, const std::vector<Page>& pages,
                      const char* mode = "w")
{
    const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), mode), TIFFClose);
    for (const Page& page : pages) {
        const int height = static_cast<int>(page.values.size()) / page.width / page.samples;
        for (const auto& [tag, value] : std::initializer_list<std::pair<ttag_t, int>>{
                 {TIFFTAG_SUBFILETYPE, page.kind},
                 {TIFFTAG_IMAGEWIDTH, page.width},
                 {TIFFTAG_IMAGELENGTH, height},
                 {TIFFTAG_BITSPERSAMPLE, 16},
                 {TIFFTAG_SAMPLESPERPIXEL, page.samples},
                 {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                 {TIFFTAG_COMPRESSION, page.compression},
                 {TIFFTAG_PHOTOMETRIC,
                  page.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}})
            TIFFSetField(file.get(), tag, value);
        if (!page.description.empty())
            TIFFSetField(file.get(), TIFFTAG_IMAGEDESCRIPTION, page.description.c_str());
        QByteArray bytes = bytesOf<quint16>(page.values);
        TIFFWriteEncodedStrip(file.get(), 0, bytes.data(), bytes.size());
        TIFFWriteDirectory(file.get());
    }
    return path;
}

// Pages of one pixel each.
std::vector<Page> pagesOf(const Values& values, const std::string& description)
{
    std::vector<Page> pages;
    for (const double value : values)
        pages.push_back({.values = {value}, .description = pages.empty() ? description : ""});
    return pages;
}

// One page of two uint16 pixels, with its tags before them.
QByteArray onePage(bool isBigEndian, const QByteArray& description, int height = 1)
{
    const auto shorts = [&](const Values& values) { return bytesOf<quint16>(values, isBigEndian); };
    const auto longs = [&](const Values& values) { return bytesOf<quint32>(values, isBigEndian); };
    const double textAt = 8 + 2 + 7 * 12 + 4;
    const auto length = static_cast<double>(description.size() + 1);
    const auto entry = [&](double tag, double value) {
        return shorts({tag, TIFF_LONG}) + longs({1, value});
    };
    return (isBigEndian ? "MM" : "II") + shorts({42}) + longs({8}) + shorts({7})
           + entry(TIFFTAG_IMAGEWIDTH, 2) + entry(TIFFTAG_IMAGELENGTH, height)
           + entry(TIFFTAG_BITSPERSAMPLE, 16) + entry(TIFFTAG_PHOTOMETRIC, 1)
           + shorts({TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII}) + longs({length, textAt})
           + entry(TIFFTAG_STRIPOFFSETS, textAt + length)
           + entry(TIFFTAG_STRIPBYTECOUNTS, 4.0 * height) + longs({0}) + description + '\0';
}

std::string ome(const std::string& uuid, const std::string& pixels, const std::string& inside)
{
    return "<?xml version='1.0'?><OME UUID='" + uuid + "'><Image><Pixels SizeX='1' SizeY='1' "
           + pixels + ">" + inside + "</Pixels></Image></OME>";
}

} // namespace

class TestTiff : public QObject {
    Q_OBJECT

    std::optional<Folder> m_folder;

    std::string write(const char* name, const std::vector<Page>& pages,
                      const char* mode = "w") const
    {
        return writeTiff(m_folder->path(name), pages, mode);
    }

private slots:
    void init() { m_folder.emplace(); }

    void losslessCompressionsAreRead()
    {
        const Image image = noise({33, 9, 3, PixelType::UInt16}, 1, 1)[0];
        for (const int compression :
             {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE,
              COMPRESSION_LZMA, COMPRESSION_ZSTD}) {
            for (const char* mode : {"wl", "wb8"})
                VERIFY_NO(bitDifference(
                    readStack(write("a", {{image.values, 33, 3, compression}}, mode)), {image}));
        }
    }

    void fourGreyPagesAreNoColourPicture()
    {
        QCOMPARE(cornersOf(write("a", pagesOf({1, 2, 3, 4}, ""))), Values({1, 2, 3, 4}));
    }

    void pagesOfOtherSizesAreRaggedUnlessTheyAreReduced()
    {
        const std::string path =
            write("a", {{{1, 2}, 2}, {.values = {9}, .kind = FILETYPE_REDUCEDIMAGE}, {{3}}});
        VERIFY_NO(bitDifference(readStack(path),
                                {parseImage("1 2", "uint16"), parseImage("3", "uint16")}));
        QVERIFY(openSource(path)->info().isRagged);
    }

    void manySamplesBecomeChannels()
    {
        Values values(40);
        std::iota(values.begin(), values.end(), 0);
        const std::string path = write("a", {{values, 2, 20}});
        QCOMPARE(openSource(path)->info().axes.c, 20);
        QCOMPARE(readStack(path)[19].values, Values({19, 39}));
    }

    void everyOneOf70000PagesOpensInAnyOrder()
    {
        Values values(70'000);
        for (int i = 0; i < 70'000; ++i)
            values[i] = i % 65'521;
        const SourcePointer source = openSource(write("a", pagesOf(values, "")));
        QCOMPARE(source->info().planes, 70'000);
        const HostStack plane(source->shape(0), 1);
        for (int i = 0, page = 69'999; i < 70'000; ++i, page = (page + 12'347) % 70'000) {
            source->read(page, plane[0]);
            QCOMPARE(plane[0].row<std::uint16_t>(0)[0], values[page]);
        }
    }

    void aPlainStackThatIsCutOffGivesBothCounts()
    {
        const Page page{Values(500, 7), 50};
        const std::string path =
            m_folder->write("cut", contentsOf(write("a", {page, page, page})).chopped(600));
        QCOMPARE(cornersOf(path), Values({7, 7}));
        VERIFY_CONTAINS(warningsOf(path), "2 of 3 planes");
    }

    void imageJPlanesFollowASinglePageEvenPast4Gb()
    {
        for (const bool isBigEndian : {false, true}) {
            const QByteArray head =
                onePage(isBigEndian, "ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\nunit="
                                     "\\u00B5m\nspacing=1.5\n");
            Values pixels(24);
            std::iota(pixels.begin(), pixels.end(), 0);
            Input input = m_folder->write("a", head + bytesOf<quint16>(pixels, isBigEndian));
            QVERIFY(openSource(input)->info().axes == Axes({2, 3, 2}));
            QCOMPARE(voxelText(openSource(input)->info().calibration), "? x ? x 1.5 µm");
            input.selection = {1, {1, {}}, {}, {}};
            QCOMPARE(cornersOf(input), Values({14, 18, 22}));

            constexpr int height = 1 << 18; // Planes of 1 MiB.
            const QByteArray large = onePage(isBigEndian, "ImageJ=1.54\nimages=5000\n", height);
            QFile file(m_folder->write("large", large).c_str());
            QVERIFY(file.open(QIODevice::ReadWrite)
                    && file.seek(large.size() + 4999LL * 4 * height));
            file.write(bytesOf<quint16>(Values(2 * height, 513), isBigEndian));
            file.close();
            input = m_folder->path("large");
            input.selection.slices.begin = 4998;
            QCOMPARE(cornersOf(input), Values({0, 513}));
        }
    }

    void anImageJDescriptionDoesNotMakePagesContiguous()
    {
        const std::string path =
            write("a", pagesOf({5, 6, 7, 8}, "ImageJ=1.54\nimages=6\nchannels=2\nframes=3\n"));
        QCOMPARE(cornersOf(path), Values({5, 6, 7, 8}));
        QVERIFY(openSource(path)->info().axes == Axes({2, 1, 2}));
        VERIFY_CONTAINS(warningsOf(path), "4 of 6 planes");
    }

    void tagsAreNeverTakenForPlanes()
    {
        QCOMPARE(cornersOf(write("a", pagesOf({5}, "ImageJ=1.54\nimages=6\n"))), Values{5});
    }

    void pagesThatNoDescriptionCountsAreReported()
    {
        const std::string pixels = "DimensionOrder='XYZCT' SizeZ='2' SizeC='1' SizeT='1'";
        VERIFY_CONTAINS(warningsOf(write("a", pagesOf({1, 2, 3}, ome("u", pixels, "<TiffData/>")))),
                        "1 left out");
        const Stack stack = noise({5, 3, 1, PixelType::UInt8}, 4, 1);
        QByteArray four = contentsOf(m_folder->save("b.tif", stack));
        four.replace("images=4", "images=3").replace("slices=4", "slices=3");
        VERIFY_CONTAINS(warningsOf(m_folder->write("c", four)), "1 left out");
    }

    void aTagThatIsCutOffIsReported()
    {
        const QByteArray bytes = contentsOf(write("a", pagesOf({5}, "a description")));
        VERIFY_CONTAINS(warningsOf(m_folder->write("cut", bytes.chopped(4))), "cut off");
    }

    void streamsThatDecodeToTooMuchAreDamaged()
    {
        for (const int compression : {COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE}) {
            const std::string path = write("a", {{Values(40, 0), 40, 1, compression}});
            QByteArray bytes = contentsOf(path);
            const auto width = [](double value) {
                return bytesOf<quint16>({TIFFTAG_IMAGEWIDTH, TIFF_SHORT, 1, 0, value});
            };
            bytes.replace(width(40), width(30));
            const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), "r"),
                                                              TIFFClose);
            if (compression != COMPRESSION_PACKBITS)
                ++bytes[qsizetype(8 + TIFFGetStrileByteCount(file.get(), 0) - 1)];
            VERIFY_CONTAINS(
                messageFrom<InputError>([&] { readStack(m_folder->write("b", bytes)); }),
                "damaged");
        }
    }

    void imageJUnitsMayDifferByAxis()
    {
        const std::string path =
            write("a", pagesOf({1}, "ImageJ=1.54\nunit=nm\nzunit=um\nspacing=2\n"));
        QCOMPARE(voxelText(openSource(path)->info().calibration), "? x ? x 2000 nm");
    }

    void tifffilePlanesComeChannelFirst()
    {
        const std::string path =
            write("a", pagesOf({0, 2, 4, 1, 3, 5}, R"({"shape": [2, 3, 1, 1], "axes": "CZYX"})"));
        QCOMPARE(cornersOf(path), Values({0, 1, 2, 3, 4, 5}));
        QVERIFY(openSource(path)->info().axes == Axes({2, 3, 1}));
    }

    void aRenamedOmeFileKeepsItsOwnPixels()
    {
        const std::string xml = ome("", "DimensionOrder='XYZCT' SizeZ='1' SizeC='1' SizeT='1'",
                                    "<TiffData><UUID FileName='old.tif'>u</UUID></TiffData>");
        write("old.tif", pagesOf({1}, xml));
        QCOMPARE(cornersOf(write("new.tif", pagesOf({2}, xml))), Values{2});
    }

    void tifffilesTruncatedStacksAreWhole()
    {
        const QByteArray head = onePage(false, R"({"shape": [3, 1, 2], "truncated": true})");
        QCOMPARE(cornersOf(m_folder->write("a", head + bytesOf<quint16>({1, 2, 3, 4, 5, 6}))),
                 Values({1, 3, 5}));
    }

    void aHeaderThatClaimsTooMuchIsRefused()
    {
        const std::string path =
            m_folder->write("a", onePage(false, "plain", 60'000'000) + "pixels");
        VERIFY_CONTAINS(messageFrom<InputError>([&] { openSource(path); }), "cut off");
    }

    void omePlanesComeChannelFirstWhateverTheFilesOrder()
    {
        const std::string path =
            write("a", pagesOf({0, 2, 4, 1, 3, 5},
                               ome("u",
                                   "DimensionOrder='XYZCT' SizeZ='3' SizeC='2' SizeT='1' "
                                   "PhysicalSizeX='200' PhysicalSizeXUnit='nm' PhysicalSizeY='0.3'",
                                   "<TiffData/>")));
        QCOMPARE(cornersOf(path), Values({0, 1, 2, 3, 4, 5}));
        QCOMPARE(voxelText(openSource(path)->info().calibration), "0.2 x 0.3 µm");
    }

    void omeIsInItsDeclaredEncoding_data()
    {
        QTest::addColumn<QByteArray>("start");
        QTest::addColumn<QByteArray>("micro");
        const auto row = [](const char* name, const QByteArray& start, const QByteArray& micro) {
            QTest::newRow(name) << start << micro;
        };
        row("no declaration", "", "\xC2\xB5");
        row("UTF-8", "\n<?xml version='1.0' encoding='UTF-8'?>", "\xC2\xB5");
        row("byte order mark", "\xEF\xBB\xBF<?xml version='1.0'?>", "\xC2\xB5");
        row("Latin-1", "<?xml version='1.0' encoding='ISO-8859-1'?>", "\xB5");
        row("Windows", "<?xml version='1.0' encoding='windows-1252'?>", "\xB5");
        row("ASCII", "<?xml version='1.0' encoding='US-ASCII'?>", "&#181;");
    }

    void omeIsInItsDeclaredEncoding()
    {
        QFETCH(QByteArray, start);
        QFETCH(QByteArray, micro);
        const QByteArray xml =
            start + "<OME><Image><Pixels SizeX='1' SizeY='1' PhysicalSizeX='2' PhysicalSizeXUnit='"
            + micro + "m' PhysicalSizeY='3'><TiffData/></Pixels></Image></OME>";
        const SourcePointer source = openSource(write("a", pagesOf({0}, xml.toStdString())));
        QCOMPARE(voxelText(source->info().calibration), "2 x 3 µm");
    }

    void anImageJDescriptionIsLatin1()
    {
        // Other programs write the unit there as UTF-8, with the micro sign or the Greek letter.
        for (const std::string micro : {"\xB5", "\xC2\xB5", "\xCE\xBC"}) {
            const std::string description =
                "ImageJ=1.54\nimages=2\nslices=2\nunit=" + micro + "m\nspacing=1.5\n";
            const std::string path = write("a", pagesOf({0, 1}, description));
            QCOMPARE(voxelText(openSource(path)->info().calibration), "? x ? x 1.5 µm");
        }
    }

    void omeFilesAreFoundBesideEachOther()
    {
        const auto xml = [](const char* uuid) {
            return ome(uuid, "DimensionOrder='XYZCT' SizeZ='2' SizeC='2' SizeT='1'",
                       "<TiffData PlaneCount='2'><UUID FileName='c0.tif'>u0</UUID></TiffData>"
                       "<TiffData FirstC='1' IFD='1'><UUID FileName='c1.tif'>u1</UUID></TiffData>"
                       "<TiffData FirstC='1' FirstZ='1' IFD='0'><UUID "
                       "FileName='c1.tif'>u1</UUID></TiffData>");
        };
        const std::string renamed = write("renamed.tif", pagesOf({0, 2}, xml("u0")));
        QCOMPARE(cornersOf(renamed), Values({0, 2}));
        VERIFY_CONTAINS(warningsOf(renamed), "2 of 4 planes. Missing or unreadable: c1.tif");
        const std::string second = write(
            "c1.tif",
            pagesOf({3, 1}, "<OME UUID='u1'><BinaryOnly MetadataFile='all.companion.ome'/></OME>"));
        QCOMPARE(cornersOf(renamed), Values({0, 1, 2, 3}));
        VERIFY_CONTAINS(warningsOf(second), "all.companion.ome");

        QVERIFY(QFile::rename(renamed.c_str(), m_folder->path("c0.tif").c_str()));
        const std::string companion = m_folder->write("all.companion.ome", xml("u2").c_str());
        for (const std::string& path : {second, companion, m_folder->path("")})
            QCOMPARE(cornersOf(path), Values({0, 1, 2, 3}));
    }

    // ImageJ reads them so, whatever the later pages say.
    void writtenPlanesLieBackToBack()
    {
        const Stack stack = noise({5, 3, 1, PixelType::UInt8}, 4, 1);
        const std::string path = m_folder->save("a.tif", stack);
        const std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), "r"), TIFFClose);
        const std::uint64_t first = TIFFGetStrileOffset(file.get(), 0);
        for (int page = 1; page < 4; ++page) {
            QVERIFY(TIFFReadDirectory(file.get()));
            QCOMPARE(TIFFGetStrileOffset(file.get(), 0), first + 15 * page);
        }
        QVERIFY(TIFFLastDirectory(file.get()));
    }
};

QTEST_GUILESS_MAIN(TestTiff)
#include "tst_tiff.moc"
