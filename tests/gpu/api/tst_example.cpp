#include "tests/app/cli/command.h"

using namespace slicewise;
using namespace slicewise::test;

class TestExample : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        std::unique_ptr<Device> device;
        openOrSkip(device);
    }

    void oneFusedKernelAllocatesNothing()
    {
        const Finished example = shell(".", "device_arrays");
        QCOMPARE(example.errors, "");
        QCOMPARE(example.output,
                 "1000 x 1000: gradient 40.0, 0 allocations so far, 0 bytes copied\n"
                 "300 x 300: gradient 40.0, 0 allocations so far, 0 bytes copied\n");
    }
};

QTEST_GUILESS_MAIN(TestExample)
#include "tst_example.moc"
