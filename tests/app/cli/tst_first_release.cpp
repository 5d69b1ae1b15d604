// What scripts written against release 0.1 rely on. Rows may be added, and never changed.

#include "tests/app/cli/command.h"

#include <QJsonArray>

using namespace slicewise;
using namespace slicewise::test;

namespace {

// Each key with a letter for its type: "axes.c:n".
void collect(const QString& path, const QJsonValue& value, QSet<QString>& keys)
{
    const QJsonObject object = value.toObject();
    for (const QString& key : object.keys())
        collect((path.isEmpty() ? "" : path + ".") + key, object[key], keys);
    for (const QJsonValue item : value.toArray())
        collect(path + "[]", item, keys);
    keys << path
         << path
                + (value.isBool()     ? ":b"
                   : value.isDouble() ? ":n"
                   : value.isString() ? ":s"
                                      : "");
}

} // namespace

class TestFirstRelease : public QObject {
    Q_OBJECT

    Folder m_folder;

private slots:
    void initTestCase()
    {
        m_folder.save("in.tif", noise({20, 10, 1, PixelType::UInt8}, 12, 1), Axes{2, 3, 2},
                      {0.5, 0.25, 3, "µm", 1.5});
    }

    void commandLines_data()
    {
        QTest::addColumn<int>("status");
        for (const char* line :
             {"--version", "--help", "doctor",
              "info in.tif --channel 1 --frames :1 --slices 1: --device 0",
              "info in.tif --raw 4x4x2:int16:8:be", "info in.tif in.tif --join t",
              "info sample:ragged",
              "process in.tif -o a.npy --gray --scale 0.5 --method lanczos3 --no-antialias --type "
              "same",
              "process a.npy --axes zyx --output a.mat --size 9x8 --method nearest --smooth 1",
              "process a.mat --variable stack -o a.tif --compress --stencil 'S*I(0,1)' --param S=2 "
              "--border mirror --pyramid 2",
              "process in.tif -o a.tif --force --edges thin --threshold auto --border valid "
              "--reduce max --along z --strategy per-iteration",
              "process sample:noise:9x9x2:uint16 -o pictures/ --edges threshold --threshold 60 "
              "--border zero",
              "compare sample:phantom --slices :2 --strategies all --save c.json --csv c.csv "
              "--trace t.json",
              "compare in.tif --strategies "
              "round-trip,per-iteration,pool,preallocated,streamed,resident,graph,fastest",
              "compare in.tif --strategies "
              "grids-per-pass,grids-once,grids-table,grids-one-launch,slab-padded,slab-packed",
              "compare in.tif --strategies "
              "preallocated+allocate=always+result=device+host=ordinary+wait=no+in-flight=1"
              "+input=auto+graph=no+fuse=yes+batch=yes+rows=packed+display=read-back",
              "in.tif --view explore --theme light --screenshot w.png"})
            QTest::newRow(line) << 0;
        QTest::newRow("info gone.tif") << 1;
        QTest::newRow("process in.tif -o a.npy") << 1;
        QTest::newRow("process in.tif -o b.npy --scale 0") << 2;
        QTest::newRow("process sample:ragged -o b.npy") << 2;
    }

    void commandLines()
    {
        QTEST(shell(m_folder.path(""),
                    QString("DISPLAY=$TEST_DISPLAY slicewise ") + QTest::currentDataTag())
                  .status,
              "status");
    }

    void jsonKeys_data()
    {
        QTest::addColumn<QString>("keys");
        QTest::newRow("info in.tif") << "format:s width:n height:n planes:n samples:n dtype:s "
                                        "axes.c:n axes.z:n axes.t:n ragged:b "
                                        "voxel_size.x:n voxel_size.y:n voxel_size.z:n "
                                        "voxel_size.unit:s frame_interval_s:n warnings";
        QTest::newRow("info a.mat") << "array.shape[]:n array.axes:s array.guessed:b variable:s "
                                       "variables[].name:s variables[].description:s";
        QTest::newRow("doctor")
            << "backend:s ok:b checks[].name:s checks[].ok:b checks[].skipped:b checks[].detail:s";
        QString lane;
        for (const char* key : {"samples",
                                "wall_ms.median",
                                "wall_ms.low",
                                "wall_ms.high",
                                "setup_ms",
                                "phases_ms.allocate",
                                "phases_ms.upload",
                                "phases_ms.compute",
                                "phases_ms.download",
                                "phases_ms.free",
                                "phases_ms.other",
                                "timed_samples",
                                "overlap_ms",
                                "timer_overhead_ms",
                                "allocations",
                                "frees",
                                "setup_allocations",
                                "bytes_uploaded",
                                "bytes_downloaded",
                                "peak_bytes",
                                "array_bytes",
                                "padding_bytes"})
            lane += QString(" strategies[].") + key + ":n";
        QTest::newRow("compare in.tif --strategies grids --sweep slices")
            << "version:n backend:s device:s input:s recipe:s date:s slices:n slices_in_stack:n "
               "one_channel:b work_bytes:n elapsed_ms:n "
               "ceilings_bytes_per_s.copy:n ceilings_bytes_per_s.upload:n "
               "ceilings_bytes_per_s.download:n identical:b verdict:s winner "
               "strategies[].name:s strategies[].digest:s skipped[].name:s skipped[].reason:s "
               "sweep.axis:s sweep.strategies[]:s "
               "sweep.points[].at:n sweep.points[].slice_ms[].median:n sweep.points[].winner"
                   + lane;
    }

    void jsonKeys()
    {
        QFETCH(QString, keys);
        QSet<QString> found;
        collect(
            "",
            shell(m_folder.path(""), QString("slicewise %1 --json").arg(QTest::currentDataTag()))
                .json(),
            found);
        for (const QString& key : keys.split(' '))
            QVERIFY2(found.contains(key), qPrintable(key));
    }
};

QTEST_GUILESS_MAIN(TestFirstRelease)
#include "tst_first_release.moc"
