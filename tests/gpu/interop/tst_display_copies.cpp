// CUPTI sees every copy that the driver makes, whoever asks for it. It cannot share a process with
// compute-sanitizer, so this test stands alone.

#include "tests/ui/window_test.h"

#include <cupti.h>

#include <atomic>

using namespace slicewise;
using namespace slicewise::test;

namespace {

std::atomic<std::uint64_t> bytesToHost = 0;
std::atomic<std::uint64_t> largestCopyToHost = 0;

void CUPTIAPI lendBuffer(std::uint8_t** buffer, std::size_t* size, std::size_t* mostRecords)
{
    *size = 1 << 22;
    *buffer = new std::uint8_t[*size];
    *mostRecords = 0;
}

void CUPTIAPI readBuffer(CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t,
                         std::size_t used)
{
    const std::unique_ptr<std::uint8_t[]> owned(buffer);
    CUpti_Activity* record = nullptr;
    while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
        // The fields used here are at the same place in every version of the record.
        const auto* copy = reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
        if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY
            && (copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH
                || copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH)) {
            bytesToHost += copy->bytes;
            largestCopyToHost = std::max<std::uint64_t>(largestCopyToHost, copy->bytes);
        }
    }
}

} // namespace

class TestDisplayCopies : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        std::unique_ptr<Device> device;
        openOrSkip(device, Backend::Cuda);
        if (!device)
            return;
        QCOMPARE(cuptiActivityRegisterCallbacks(lendBuffer, readBuffer), CUPTI_SUCCESS);
        QCOMPARE(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY), CUPTI_SUCCESS);
    }

    void onlyTheRangeOfEachFrameGoesToTheHost()
    {
        TestWindow window("sample:phantom", "--scale 2 --edges magnitude");
        QTRY_VERIFY_WITH_TIMEOUT(window.workspace.raceReport().comparison.isComplete(), patience);
        if (!window.workspace.machine()->isDisplayShared && qgetenv("SLICEWISE_REQUIRE_GPU") != "1")
            QSKIP(window.workspace.machine()->displayDetail.c_str());
        VERIFY_CONTAINS(window.text("display"), "shared with OpenGL");

        // The digests were made from real downloads, which shows that such copies are seen.
        QCOMPARE(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), CUPTI_SUCCESS);
        QVERIFY(bytesToHost >= std::uint64_t(2) * 64 * 512 * 512 * sizeof(float));
        largestCopyToHost = 0;

        const std::uint64_t before = window.lanePicture(1)->frame()->serial;
        QTRY_VERIFY_WITH_TIMEOUT(window.lanePicture(1)->frame()->serial > before + 60, patience);
        window.press(Qt::Key_2, Qt::ControlModifier);
        window.press(Qt::Key_End);
        QTRY_VERIFY(window.shows("result", 63));
        QCOMPARE(cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), CUPTI_SUCCESS);
        QCOMPARE(largestCopyToHost, sizeof(Range<float>));
    }
};

WINDOW_TEST_MAIN(TestDisplayCopies)
#include "tst_display_copies.moc"
