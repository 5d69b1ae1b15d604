#include "app/stream/file_export.h"
#include "gpu/recipe/flags.h"
#include "tests/support/environment.h"
#include "tests/support/files.h"

using namespace slicewise;
using namespace slicewise::test;

class TestClipping : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;
    Folder m_folder;

    std::pair<std::uint64_t, std::string> lossOf(const Stack& stack, const std::string& options,
                                                 const Strategy& strategy)
    {
        Input input(m_folder.save("in.npy", stack));
        const SourcePointer source = openSource(input);
        const Recipe recipe = parseRecipe(options);
        OutputRequest request = planOutput(source, recipe);
        request.path = m_folder.path("out.tif");
        request.replaces = true;
        const auto writer = openWriter(request);
        FileExport run(*m_device, source, recipe, strategy, *writer);
        while (!run.advance(std::chrono::milliseconds(50))) { }
        return {run.clippedValues(), run.clippingText()};
    }

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void onlyWhatRoundingCannotReachIsClipped_data()
    {
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("sentence");
        const auto row = [](const char* values, const char* options, const char* sentence) {
            QTest::addRow("%s %s", values, options) << values << options << sentence;
        };
        row("-0.49 0 255 255.49", "--type uint8", "");
        row("-0.5 7 255.5", "--type uint8", "Converting to uint8 clipped 4 values.");
        row("-128.5 -128.4 127.4", "--type int8", "Converting to int8 clipped 2 values.");
        row("4294967295.4 4294967295.5", "--type uint32", "Converting to uint32 clipped 2 values.");
        row("inf -inf nan", "--type int16",
            "Converting to int16 clipped 4 values and turned 2 NaNs into 0.");
        row("inf nan 1e38 -1e39", "--type float32", "Converting to float32 clipped 2 values.");
        row("100 200", "--reduce sum --type uint8", "Converting to uint8 clipped 1 value.");
        row("200 300", "--reduce mean --type uint8", "Converting to uint8 clipped 1 value.");
        row("300 300", "--pyramid 2 --type uint8", "Converting to uint8 clipped 6 values.");
        row("1e300 nan", "--reduce mean", "");
    }

    void onlyWhatRoundingCannotReachIsClipped()
    {
        QFETCH(QString, values);
        QFETCH(QString, options);
        const Stack twice(2, parseImage(values.toStdString()));
        const auto [count, text] = lossOf(twice, options.toStdString(), strategyNamed("fastest"));
        QTEST(QString::fromStdString(text), "sentence");
    }

    void theCountIsExactUnderEveryStrategy()
    {
        const Stack stack = noise({301, 203, 1, PixelType::Int16}, 45, 1);
        for (const std::string steps : {"", "--scale 2 --edges magnitude", "--reduce sum"}) {
            std::uint64_t beyond = 0;
            for (const Image& plane : run(*m_device, steps, stack))
                beyond += std::ranges::count_if(
                    plane.values, [](double value) { return value <= -0.5 || value >= 65535.5; });
            QVERIFY(beyond > 1000);
            for (const Strategy& strategy : strategiesFor(m_device->capabilities()))
                QCOMPARE(lossOf(stack, steps + " --type uint16", strategy).first, beyond);
        }
    }
};

QTEST_GUILESS_MAIN(TestClipping)
#include "tst_clipping.moc"
