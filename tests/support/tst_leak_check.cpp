#include "tests/support/environment.h"

#include <QLibrary>
#include <QTest>

#include <cstdint>
#include <cstdlib>

using namespace slicewise::test;

namespace {

constexpr std::uintptr_t misreadOffset = 16;

std::uintptr_t offsetInPage(const void* address)
{
    return reinterpret_cast<std::uintptr_t>(address) % 4096;
}

// The sanitizer hands out 16-byte blocks in order, 32 bytes apart, and is slow to reuse one.
void placeNextBlockAtMisreadOffset()
{
    for (int attempt = 0; attempt < 4096; ++attempt) {
        void* volatile block = std::malloc(16);
        const bool isJustBefore = offsetInPage(block) + 32 == 4096 + misreadOffset;
        std::free(block);
        if (isJustBefore)
            return;
    }
}

} // namespace

class TestLeakCheck : public QObject {
    Q_OBJECT

private slots:
    // Without sanitizer_options.cpp, the leak check at this program's exit crashes.
    void survivesAThreadLocalBlockNearTheStartOfAPage()
    {
        if (!isSanitized)
            QSKIP("Only a sanitized program checks for leaks.");
        const auto threadLocalBlock = reinterpret_cast<void* (*)()>(
            QLibrary::resolve(THREAD_LOCAL_MODULE, "threadLocalBlock"));
        QVERIFY(threadLocalBlock);
        placeNextBlockAtMisreadOffset();
        const void* block = threadLocalBlock();
        QCOMPARE(offsetInPage(block), misreadOffset);
    }
};

QTEST_APPLESS_MAIN(TestLeakCheck)
#include "tst_leak_check.moc"
