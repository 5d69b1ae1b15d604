#pragma once

#include "app/io/helper/child_process.h"
#include "gpu/core/error.h"

#include <memory>
#include <mutex>
#include <vector>

namespace slicewise {

struct HelperCrashed : Error {
    HelperCrashed() : Error("A helper process stopped.") { }
};

// Processes for libraries that may abort or loop on a damaged file. They end with the pool.
class HelperPool {
public:
    // Each is this same program, started as "slicewise --helper TASK" (see helper_main.cpp).
    explicit HelperPool(const std::string& task);
    // Each is another program. On its standard input, a socket, it sends a greeting and then
    // answers requests. Each message follows its length, which has eight bytes.
    explicit HelperPool(ChildCommand command);
    ~HelperPool();

    // Asks the helper that was used last, or starts one if all are busy. Any thread may call this.
    // Throws HelperCrashed, also if it is silent for so many seconds, or Error if no helper can be
    // started.
    std::string call(const std::string& request, double patience = 0);

    // The next call that has to start a helper starts this many, since they start side by side in
    // about the time of one. Most of that time goes on loading libraries.
    void expectCallers(int count);

private:
    class Helper;

    std::unique_ptr<Helper> takeHelper();

    ChildCommand m_command;
    std::mutex m_mutex;
    int m_expectedCallers = 1;
    std::vector<std::unique_ptr<Helper>> m_idle;
};

// The rest is the helper's side.

// The task for which a pool has started this process. Empty if the process is no helper.
std::string_view helperTaskIn(int count, char** words);

// Answers the pool's requests, and ends the process when the pool or its program has gone. answer
// must not throw, and may keep things in static variables.
[[noreturn]] void serveAsHelper(std::string (*answer)(const std::string& request));

// Ends this helper if the request under way takes more processor time than this. Waiting for a
// slow disk does not count.
void limitHelperTime(double seconds);

} // namespace slicewise
