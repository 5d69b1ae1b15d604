// Makes every program that links this library its own helper: slicewise, each test and each
// benchmark. The linker's --wrap=main (app/io/CMakeLists.txt) starts a program here. So a helper is
// always the same build as its program, and no main() can forget to serve.

#include "app/io/helper/helper_pool.h"
#include "app/io/helper/isolated_source.h"

#include <QThread>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's own names.
extern "C" int __real_main(int count, char** words);

extern "C" int __wrap_main(int count, char** words)
{
    using namespace slicewise;
    // Qt takes the first thread that it meets for the main one. If that were a worker, the image
    // plug-ins would use its freed state at exit.
    QThread::currentThread();
    if (const std::string_view task = helperTaskIn(count, words); task == readingTask) {
        serveAsHelper(answerReadRequest);
    } else if (!task.empty()) {
        if (const Format* format = formatNamed(task); format && format->writerHelper)
            serveAsHelper(format->writerHelper);
    }
    return __real_main(count, words);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
