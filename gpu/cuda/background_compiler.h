#pragma once

#include "gpu/core/kernel.h"

#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace slicewise::cuda {

// Compiles texts on a thread of its own, the newest first. One that nobody waits for any more is
// dropped before it starts, so a slider that passes many values compiles few of them.
class BackgroundCompiler {
public:
    // It must not throw. An empty image stands for a failure.
    using Compile = std::function<std::string(const std::string& text)>;

    explicit BackgroundCompiler(Compile compile) : m_compile(std::move(compile)) { }

    // It waits for the compilation that is running, since NVRTC cannot be interrupted.
    ~BackgroundCompiler();

    BackgroundCompiler(const BackgroundCompiler&) = delete;
    BackgroundCompiler& operator=(const BackgroundCompiler&) = delete;

    // Hands over the image if it is ready. Otherwise it sees to it, and adds to what is awaited.
    std::optional<std::string> take(const std::string& text, Compilations& awaited);

private:
    using Ended = std::atomic<bool>;

    struct Job {
        std::string text;
        std::weak_ptr<Ended> ended = {}; // Those who wait own it.
        bool hasStarted = false;
        std::optional<std::string> image = {};
    };

    void work();

    Compile m_compile;
    std::mutex m_mutex;
    std::list<Job> m_jobs; // The newest first.
    bool m_isWorking = false;
    bool m_isClosing = false;
    std::thread m_thread;
};

} // namespace slicewise::cuda
