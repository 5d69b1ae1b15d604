// Workspaces, comparisons and settings after an editor has had them.

#include "app/explore/view_state_json.h"
#include "app/report/comparison_report.h"
#include "app/report/qt_text.h"
#include "app/saved/comparison_file.h"
#include "app/saved/saved_json.h"
#include "app/window/settings_check.h"
#include "app/workspace/workspace_file.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QJsonDocument>
#include <QSettings>
#include <QStringEncoder>

using namespace slicewise;
using namespace slicewise::test;

namespace {

const QByteArray goodWorkspace = contentsOf(FIXTURES "/workspace_v1.json");
const QByteArray goodComparison = contentsOf(FIXTURES "/comparison_v1.json");

QByteArray encoded(const QByteArray& utf8, QStringConverter::Encoding encoding, bool hasMark)
{
    using Flag = QStringConverter::Flag;
    return QStringEncoder(encoding,
                          hasMark ? Flag::WriteBom : Flag::Default)(QString::fromUtf8(utf8));
}

std::vector<QByteArray> savedInOtherWays(const QByteArray& text)
{
    return {QByteArray(text).replace("\n", "\r\n"),
            QByteArray(text).replace("\n", "\r"),
            encoded(text, QStringConverter::Utf8, true),
            encoded(text, QStringConverter::Utf16LE, true),
            encoded(text, QStringConverter::Utf16BE, true),
            encoded(text, QStringConverter::Utf16LE, false),
            encoded(text, QStringConverter::Utf32LE, true)};
}

} // namespace

class TestSavedFiles : public QObject {
    Q_OBJECT

    Folder m_folder;

    SavedWorkspace workspaceIn(const QByteArray& text)
    {
        const std::string path = m_folder.write("kept.json", text);
        return workspaceFrom(readJson(path).value(), path).value();
    }

    QByteArray savedAgain(const QByteArray& workspace)
    {
        saveWorkspace(m_folder.path("again.json"), workspaceIn(workspace));
        return contentsOf(m_folder.path("again.json"));
    }

    Comparison comparisonIn(const QByteArray& text)
    {
        const std::string path = m_folder.write("raced.json", text);
        return readComparison(readJson(path).value(), path);
    }

private slots:
    void aWorkspaceIsTheSameHoweverItWasSaved()
    {
        const QByteArray expected = savedAgain(goodWorkspace);
        for (const QByteArray& text : savedInOtherWays(goodWorkspace))
            QCOMPARE(savedAgain(text), expected);
        QCOMPARE(
            savedAgain(goodWorkspace.toUpper().replace("TRUE", "true").replace("FALSE", "false")),
            expected);
    }

    void aComparisonIsTheSameHoweverItWasSaved()
    {
        const auto figuresIn = [this](const QByteArray& text) {
            return comparisonJson(comparisonIn(text), Detail::FiguresAndPlots);
        };
        for (const QByteArray& text : savedInOtherWays(goodComparison))
            QCOMPARE(figuresIn(text), figuresIn(goodComparison));
        QByteArray shouted = goodComparison;
        for (const QByteArray word : {"\"strategies\"", "preallocated", "compute", "--scale",
                                      "sample:", "\"cpu\"", "\"cuda\""})
            shouted.replace(word, word.toUpper());
        QCOMPARE(comparisonIn(shouted).lanes.size(), comparisonIn(goodComparison).lanes.size());
        QCOMPARE(figuresIn(shouted)["verdict"], figuresIn(goodComparison)["verdict"]);
        QCOMPARE(figuresIn(shouted)["input"], figuresIn(goodComparison)["input"]);
    }

    void whatIsWrongInAWorkspaceIsNamed_data()
    {
        QTest::addColumn<QByteArray>("from");
        QTest::addColumn<QByteArray>("to");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* from, const char* to, const char* cause) {
            QTest::newRow(cause) << QByteArray(from) << QByteArray(to) << cause;
        };
        const char* const recipe = R"("recipe": "--scale 2 --method bicubic --edges magnitude",)";
        row(recipe, "", R"("recipe" is missing)");
        row(recipe, R"("recipe": 2,)", R"("recipe" must be text)");
        row(recipe, R"("recipe": "", "Recipe": "--gray",)", R"("recipe" is there twice)");
        row(recipe, R"("recipe": "--stencil gain",)", "The name gain is unknown");
        row(R"("view": "explore",)", "", R"("view" is missing)");
        row(R"("view": "explore")", R"("view": "exploer")", "Choose from compare, explore");
        row(R"("10:50")", "10", R"("input_options.slices" must be text)");
        row(R"("input_options")", R"("input_option")", R"("input_option" is nothing that)");
        row(R"("plane": 7)", R"("plane": "7")", R"("explore.plane" must be a number)");
        row(R"("plane": 7)", R"("plane": 7.5)", "must be a whole number");
        row(R"("zoom")", R"("zom")", R"("explore.zom")");
        row(R"("wipe": 0.25)", R"("wipe": 25)", R"("explore.wipe" is out of range)");
        row(R"("composite": true)", R"("composite": "yes")", "must be true or false");
        row("[0.4, 0.6]", "[0.4]", R"("explore.centre" must be a list of 2)");
        row("viridis", "jet", R"("explore.looks.source.colour_map" cannot be "jet")");
        row(R"("0": [100)", R"("red": [100)", "not the number of a channel");
        row("{\n", "[{\n", "start with {");
    }

    void whatIsWrongInAWorkspaceIsNamed()
    {
        QFETCH(QByteArray, from);
        QFETCH(QByteArray, to);
        QFETCH(QString, cause);
        const QByteArray text = QByteArray(goodWorkspace).replace(from, to);
        VERIFY_CONTAINS(messageFrom<InputError>([&] { workspaceIn(text); }), cause);
    }

    void whatIsMissingInAComparisonIsNamed()
    {
        const QJsonObject good = QJsonDocument::fromJson(goodComparison).object();
        for (const QString key :
             {"recipe", "input", "backend", "device", "date", "skipped", "one_channel"}) {
            QJsonObject json = good;
            const auto problem = [&] {
                return messageFrom<InputError>([&] { readComparison(json, "raced.json"); });
            };
            json[key] = 7;
            VERIFY_CONTAINS(problem(), '"' + key + "\" must be");
            json.remove(key);
            VERIFY_CONTAINS(problem(), '"' + key + "\" is missing");
        }
    }

    // Release 0.1 took each of these names for a parameter, and saved its value.
    void savedParametersKeepTheirNames()
    {
        const QByteArray recipe =
            "--stencil 'I(i,j)*eps + Inf' --param i=1 --param j=2 --param eps=3 --param Inf=4";
        const SavedWorkspace saved =
            workspaceIn(QByteArray(goodWorkspace)
                            .replace("--scale 2 --method bicubic --edges magnitude", recipe));
        QCOMPARE(optionText(saved.recipe), recipe.toStdString());
        const auto device = openDevice(Backend::Cpu).device;
        QCOMPARE(run(*device, saved.recipe, {ramp(3, 2)})[0].values[0], 5.0 * 3 + 4);
    }

    void settingsAreTheSameHoweverTheyWereSaved()
    {
        const QByteArray good =
            "[General]\nview=explore\n\n[recent]\n1\\paths=/Zellen/grün.tif\nsize=1\n";
        std::vector<QByteArray> texts = savedInOtherWays(good);
        texts.emplace_back(
            "[GENERAL]\nView=explore\n[Recent]\n1\\Paths=/Zellen/grün.tif\nSize=1\n");
        for (std::size_t i = 0; i < texts.size(); ++i) {
            const QString path = qt(m_folder.write(QString("%1.conf").arg(i), texts[i]));
            QCOMPARE(checkSettingsFile(path), "");
            const QSettings store(path, QSettings::IniFormat);
            QCOMPARE(store.value("view").toString(), "explore");
            QCOMPARE(store.value("recent/1/paths").toString(), "/Zellen/grün.tif");
        }
    }

    void whatIsWrongInSettingsIsNamed()
    {
        QCOMPARE(checkSettingsFile(qt(m_folder.path("absent.conf"))), "");
        const QString problems = checkSettingsFile(qt(m_folder.write(
            "wrong.conf",
            "[General]\ntheme=blue\northogonal_views=perhaps\n[recent]\n1\\options=--raw, 0x0\n")));
        for (const char* part : {"wrong.conf", "theme must be one of dark, light",
                                 "orthogonal_views", "recent/1/options"})
            VERIFY_CONTAINS(problems, part);
    }
};

QTEST_GUILESS_MAIN(TestSavedFiles)
#include "tst_saved_files.moc"
