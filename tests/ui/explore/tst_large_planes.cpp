#include "app/volume/volume_controller.h"
#include "tests/support/files.h"
#include "tests/ui/window_test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace slicewise;
using namespace slicewise::test;

namespace {

constexpr int chunkSide = 512;

double valueAt(int x, int y, int level)
{
    return (x * 7 + y * 13 + x * y % 97) % 5000 + 10'000 * level;
}

// An OME-Zarr image of uint16 without any chunk. Each level halves all three axes.
class SparseStore {
public:
    SparseStore(int side, int depth, int levels)
    {
        QJsonArray datasets;
        for (int level = 0; level < levels; ++level) {
            const int scale = 1 << level;
            write(QString("%1/.zarray").arg(level),
                  {{"zarr_format", 2},
                   {"shape", QJsonArray{std::max(1, depth / scale), side / scale, side / scale}},
                   {"chunks", QJsonArray{1, chunkSide, chunkSide}},
                   {"dtype", "<u2"},
                   {"fill_value", 9},
                   {"order", "C"}});
            const QJsonObject scaling{{"type", "scale"},
                                      {"scale", QJsonArray{scale, scale, scale}}};
            datasets.append(QJsonObject{{"path", QString::number(level)},
                                        {"coordinateTransformations", QJsonArray{scaling}}});
        }
        QJsonArray axes;
        for (const char* name : {"z", "y", "x"})
            axes.append(QJsonObject{{"name", name}, {"type", "space"}, {"unit", "micrometer"}});
        write(".zgroup", {{"zarr_format", 2}});
        const QJsonObject image{{"version", "0.4"}, {"axes", axes}, {"datasets", datasets}};
        write(".zattrs", {{"multiscales", QJsonArray{image}}});
    }

    std::string path() const { return m_folder.path("big.zarr"); }

    // Fills a chunk of the first slice with valueAt().
    void fill(int level, int column, int row) const
    {
        std::vector<double> values;
        values.reserve(std::size_t(chunkSide) * chunkSide);
        for (int i = 0; i < chunkSide * chunkSide; ++i) {
            values.push_back(valueAt((column * chunkSide + i % chunkSide) % 4096,
                                     (row * chunkSide + i / chunkSide) % 4096, level));
        }
        m_folder.write(nameOf(level, column, row), bytesOf<std::uint16_t>(values));
    }

    // Reading this chunk fails.
    void spoil(int level, int column, int row) const
    {
        m_folder.write(nameOf(level, column, row), "short");
    }

private:
    static QString nameOf(int level, int column, int row)
    {
        return QString("big.zarr/%1/0.%2.%3").arg(level).arg(row).arg(column);
    }

    void write(const QString& name, const QJsonObject& json) const
    {
        m_folder.write("big.zarr/" + name, QJsonDocument(json).toJson());
    }

    Folder m_folder;
};

void look(TestWindow& window, double zoom, Point centre)
{
    QVERIFY(window.settles());
    window.find<ImageView>("result")->fit();
    window.find<ImageView>("result")->zoomBy(zoom);
    QVERIFY(window.settles());
    const QRectF pane = window.find("result")->rect();
    const double across = std::min(pane.width(), pane.height()) * zoom;
    window.find<ImageView>("result")->panBy(
        {(centre.x - 0.5) * across / pane.width(), (centre.y - 0.5) * across / pane.height()});
    QVERIFY(window.settles());
}

} // namespace

class TestLargePlanes : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void theLevelFollowsTheZoom()
    {
        const SparseStore store(1 << 17, 32, 9);
        for (int level = 0; level < 7; ++level)
            store.spoil(level, 0, 0);
        store.fill(0, 128, 128);
        TestWindow window(store.path(), "--edges magnitude");
        QVERIFY(window.settles());
        QVERIFY(window.explorer.excerpt().level >= 7);
        QTRY_VERIFY(window.text("resultCaption").contains("preview on stored level"));

        look(window, 2000, {0.502, 0.502});
        QCOMPARE(window.explorer.excerpt().level, 0);
        QTRY_VERIFY(window.text("resultCaption").startsWith("part in view"));
        const Shape read = window.explorer.report().layers[leftSide].shape;
        QVERIFY(std::max(read.width, read.height) < 1024);
    }

    void aCloseResultIsThatOfTheWholePlane()
    {
        const std::string options = "--scale 1.5 --smooth 2 --edges magnitude";
        const SparseStore store(3072, 1, 3);
        for (int chunk = 0; chunk < 36; ++chunk)
            store.fill(0, chunk % 6, chunk / 6);
        const Image source = readStack(store.path())[0];
        const std::array wholes{source, run(*m_device, options, {source})[0]};
        TestWindow window(store.path(), options, View::Explore);
        window.press(Qt::Key_V);
        for (const Point centre : {Point{0.5, 0.5}, {0.83, 0.17}, {0.001, 0.999}}) {
            look(window, 900, centre);
            QCOMPARE(window.explorer.excerpt().level, 0);
            QVERIFY(!window.explorer.excerpt().isWholePlane());
            for (const int side : bothSides) {
                const LayerReport& layer = window.explorer.report().layers[side];
                const auto& [box, values] = layer.inView;
                QTRY_VERIFY(!values.empty() && window.explorer.isUpToDate());
                const int left = box.left + qRound(layer.corner.x);
                const int top = box.top + qRound(layer.corner.y);
                QVERIFY(std::abs(left - centre.x * wholes[side].width) < 30);
                for (int i = 0; i < std::ssize(values); ++i)
                    QCOMPARE(values[i], wholes[side].at(left + i % box.width, top + i / box.width));
            }
        }
    }

    void panningATerabyteTakesBoundedMemory()
    {
        const SparseStore store(1 << 17, 32, 1);
        for (int column = 128; column < 256; ++column) {
            for (const int row : {126, 127, 128, 129})
                store.fill(0, column, row);
        }
        TestWindow window(store.path(), "--edges magnitude");
        QVERIFY(window.settles());
        const double before = residentMegabytes();
        for (int i = 0; i < 64; ++i) {
            window.find<ImageView>("result")->panBy({1, 0});
            QTest::qWait(30);
            QTRY_VERIFY(window.explorer.isUpToDate());
        }
        QVERIFY(window.explorer.excerpt().box.left > 100'000);
        QVERIFY2(isSanitized || residentMegabytes() - before < 300,
                 qPrintable(QString::number(residentMegabytes() - before)));
    }

    void aStepOfWholePlanesSaysWhatToDo()
    {
        const SparseStore store(1 << 17, 32, 1);
        TestWindow window(store.path(), "--steps 'rotate(30)'");
        QTRY_VERIFY(window.explorer.excerpt().refusal.find("smaller crop") != std::string::npos);
        window.workspace.setRecipe(
            recipeOf("crop(70000, 70000, 300, 200) | rotate(90, keep=loose)"));
        QVERIFY(window.settles());
        QCOMPARE(window.explorer.report().layers[rightSide].shape.width, 200);
    }

    void theVolumeIsAStoredLevel()
    {
        const SparseStore store(8192, 8192, 7);
        store.spoil(0, 0, 0);
        TestWindow window(store.path(), "--gray", View::Volume);
        auto& volume = window.model.controller<VolumeController>();
        QTRY_VERIFY_WITH_TIMEOUT(volume.isUpToDate(), patience);
        QCOMPARE(volume.storedLevel(), 4);
    }
};

WINDOW_TEST_MAIN(TestLargePlanes)
#include "tst_large_planes.moc"
