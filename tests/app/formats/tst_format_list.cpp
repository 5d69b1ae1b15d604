#include "app/formats/format.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QXmlStreamReader>

#include <set>

using namespace slicewise;
using namespace slicewise::test;

namespace {

QByteArray desktopFile(const std::string& name)
{
    return contentsOf(DESKTOP_FILES "/" + name);
}

} // namespace

class TestFormatList : public QObject {
    Q_OBJECT

private slots:
    void entriesAreWholeAndDistinct()
    {
        std::set<std::string> endings;
        for (const Format& format : allFormats()) {
            QCOMPARE(formatNamed(format.name), &format);
            QVERIFY2(format.recognise && format.read, format.name.c_str());
            // A helper opens the file by its path, so it would get the packed bytes.
            QVERIFY2(!format.mayBeGzipped || format.fragileLibrary.empty(), format.name.c_str());
            for (const std::string& ending : format.endings)
                QVERIFY2(ending.starts_with('.') && endings.insert(ending).second, ending.c_str());
            for (const Writer& writer : format.writers) {
                QVERIFY2(writer.open, format.name.c_str());
                for (const std::string& ending : writer.endings) {
                    const auto endsIt = [&](const std::string& own) {
                        return ending.ends_with(own);
                    };
                    QVERIFY2(std::ranges::any_of(format.allEndings(), endsIt), ending.c_str());
                }
            }
        }
    }

    void theDesktopFileOffersEachFormat()
    {
        QByteArray line = "\nMimeType=";
        for (const Format& format : allFormats())
            line += format.mimeType.empty() ? "" : (format.mimeType + ";").c_str();
        VERIFY_CONTAINS(QString(desktopFile("slicewise.desktop")), QString(line + "\n"));
    }

    // Endings such as .map and .hdr belong to other programs too, so the file may leave some out.
    void theMimeFileClaimsOnlyEndingsOfTheList()
    {
        QXmlStreamReader xml(desktopFile("slicewise.xml"));
        std::vector<std::string> endings;
        int globs = 0;
        while (!xml.atEnd()) {
            if (xml.readNext() != QXmlStreamReader::StartElement)
                continue;
            const auto attribute = [&](const char* name) {
                return xml.attributes().value(name).toString().toStdString();
            };
            if (xml.name() == u"mime-type") {
                const auto format =
                    std::ranges::find(allFormats(), attribute("type"), &Format::mimeType);
                QVERIFY2(format != allFormats().end(), attribute("type").c_str());
                endings = format->allEndings();
            } else if (xml.name() == u"glob") {
                const std::string ending = attribute("pattern").substr(1);
                QVERIFY2(std::ranges::count(endings, ending) == 1, ending.c_str());
                ++globs;
            }
        }
        QVERIFY(!xml.hasError() && globs > 0);
    }

    void aFolderNamesWhatTheDialogWouldOffer()
    {
        const QStringList patterns = QString::fromStdString(inputPatterns()).split(' ');
        QVERIFY(patterns.contains("*.tif") && patterns.contains("*.nii.gz"));
        for (const QString& pattern : patterns) {
            const Folder folder;
            folder.save("cells.tif", noise({5, 3, 1, PixelType::UInt8}, 2, 1));
            folder.write("notes.txt", "hello");
            folder.write("broken" + pattern.sliced(1), "hello");
            const QString warnings = warningsOf(folder.path(""));
            VERIFY_CONTAINS(warnings, "broken" + pattern.sliced(1));
            QVERIFY(!warnings.contains("notes.txt"));
        }
    }

    void anExportIsNamedByItsFilter_data()
    {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("path");
        QTest::addColumn<bool>("deflates");
        const char* packed = "Compressed TIFF stack (*.tif *.tiff)";
        const char* folder = "New folder of PNGs (*)";
        QTest::newRow("no ending") << "NumPy array (*.npy)"
                                   << "a0.5"
                                   << "a0.5.npy" << false;
        QTest::newRow("plain") << "TIFF stack (*.tif *.tiff)"
                               << "a"
                               << "a.tif" << false;
        QTest::newRow("compressed") << packed << "a.TIFF"
                                    << "a.TIFF" << true;
        QTest::newRow("another ending") << packed << "a.mat"
                                        << "a.mat" << false;
        QTest::newRow("folder") << folder << "a.tif"
                                << "a/" << false;
        QTest::newRow("one PNG") << folder << "a.png"
                                 << "a.png" << false;
    }

    void anExportIsNamedByItsFilter()
    {
        QFETCH(QString, filter);
        QFETCH(QString, typed);
        const std::vector<OutputFilter> filters = outputFilters();
        const auto chosen = std::ranges::find(filters, filter.toStdString(), &OutputFilter::text);
        QVERIFY(chosen != filters.end());
        const NamedOutput output = nameOutput(typed.toStdString(), *chosen);
        QTEST(QString::fromStdString(output.path), "path");
        QTEST(output.deflates, "deflates");
    }
};

QTEST_GUILESS_MAIN(TestFormatList)
#include "tst_format_list.moc"
