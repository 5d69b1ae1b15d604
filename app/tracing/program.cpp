#include "app/tracing/program.h"

#include "app/io/program_files.h"
#include "gpu/core/error.h"

#include <fmt/core.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <memory>

namespace slicewise::watch {
namespace {

std::vector<std::string> environmentOf(const Launch& launch)
{
    std::vector<std::string> entries;
    for (char** entry = environ; *entry; ++entry) {
        const std::string text = *entry;
        if (!launch.environment.contains(text.substr(0, text.find('='))))
            entries.push_back(text);
    }
    for (const auto& [name, value] : launch.environment)
        entries.push_back(fmt::format("{}={}", name, value));
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts)
{
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

[[noreturn]] void failToStart(const Launch& launch, int cause)
{
    const std::string& name = launch.command.front();
    std::error_code unknown;
    const bool isInFolder =
        cause == ENOENT && name.find('/') == std::string::npos
        && std::filesystem::is_regular_file(std::filesystem::path(launch.folder) / name, unknown);
    const bool isScript = name.ends_with(".py") && cause != ENOENT;
    throw Error(fmt::format("Could not start {}: {}.{}", name,
                            std::generic_category().message(cause),
                            isInFolder ? " For the one in this folder, write ./" + name + "."
                            : isScript ? " Put python3 before it."
                                       : ""));
}

} // namespace

std::string Launch::variable(const std::string& name) const
{
    const auto own = environment.find(name);
    const char* inherited = std::getenv(name.c_str());
    return own != environment.end() ? own->second : inherited ? inherited : "";
}

Program::Program(const Launch& launch) : m_hasOwnGroup(launch.hasOwnGroup)
{
    const auto require = [&](int cause) {
        if (cause != 0)
            failToStart(launch, cause);
    };
    posix_spawn_file_actions_t actions;
    require(posix_spawn_file_actions_init(&actions));
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)>
        ownedActions(&actions, posix_spawn_file_actions_destroy);
    for (const auto& [stream, descriptor] : launch.streams)
        require(posix_spawn_file_actions_adddup2(&actions, descriptor, stream));
    if (!launch.folder.empty())
        require(posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str()));

    posix_spawnattr_t attributes;
    require(posix_spawnattr_init(&attributes));
    const std::unique_ptr<posix_spawnattr_t, int (*)(posix_spawnattr_t*)> ownedAttributes(
        &attributes, posix_spawnattr_destroy);
    sigset_t ignoredBySlicewise;
    sigemptyset(&ignoredBySlicewise);
    sigaddset(&ignoredBySlicewise, SIGPIPE);
    sigaddset(&ignoredBySlicewise, SIGXFSZ);
    require(posix_spawnattr_setsigdefault(&attributes, &ignoredBySlicewise));
    require(posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETSIGDEF | (m_hasOwnGroup ? POSIX_SPAWN_SETPGROUP : 0)));

    std::signal(SIGCHLD, SIG_DFL); // If it were ignored, the exit status would be thrown away.
    std::vector<std::string> words = launch.command;
    std::vector<std::string> entries = environmentOf(launch);
    const auto spawn = [&] {
        return posix_spawnp(&m_process, words.front().c_str(), &actions, &attributes,
                            pointersTo(words).data(), pointersTo(entries).data());
    };
    int cause = spawn();
    // A script without #! is the shell's.
    if (cause == ENOEXEC && !words.front().ends_with(".py")) {
        words.insert(words.begin(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
        cause = spawn();
    }
    require(cause);
}

std::optional<Ending> Program::poll()
{
    if (int status = 0; !m_ending && waitpid(m_process, &status, WNOHANG) == m_process) {
        const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        m_ending = {signal != 0 ? 128 + signal : WEXITSTATUS(status), signal, now()};
    }
    return m_ending;
}

std::string injectedLibrary(const std::string& name)
{
    const std::string file = "libslicewise_" + name + ".so";
    if (std::string found = fileOfProgram(file, SLICEWISE_LIBRARY_FROM_PROGRAM "/slicewise");
        !found.empty())
        return found;
    throw Error(file
                + " is missing. It is built only where the CUDA toolkit has CUPTI, so install "
                  "that and build slicewise again.");
}

} // namespace slicewise::watch
