#include "app/tracing/reuse_trial.h"

#include "app/tracing/receiver.h"
#include "gpu/core/error.h"
#include "gpu/trace/event.h"

#include <QCryptographicHash>

#include <fmt/core.h>

#include <fcntl.h>
#include <poll.h>

#include <set>

namespace slicewise::watch {
namespace {

struct Run {
    double seconds;
    std::uint64_t blocksReused;
    int status;
    QByteArray digest; // Of its standard output.
};

class Milestones final : public RecordSink {
public:
    std::optional<Nanoseconds> firstStart;
    Nanoseconds lastExit = 0;
    int unfinished = 0;
    std::uint64_t blocksReused = 0;

    void take(int /*process*/, RecordType type, std::span<const std::byte> body) override
    {
        const auto milestone = recordIn<Milestone>(body);
        if (milestone && type == RecordType::Started) {
            firstStart = std::min(milestone->time, firstStart.value_or(milestone->time));
            ++unfinished;
        } else if (milestone && type == RecordType::Ended) {
            lastExit = std::max(lastExit, milestone->time);
            blocksReused += milestone->blocksReused;
            --unfinished;
        }
    }
};

// Waits a little for output, and returns false if none has come.
bool digestSome(const Descriptor& pipe, QCryptographicHash& hash, int milliseconds)
{
    pollfd waiting{pipe.get(), POLLIN, 0};
    std::array<char, 1 << 16> bytes;
    const ssize_t count =
        poll(&waiting, 1, milliseconds) > 0 ? read(pipe.get(), bytes.data(), bytes.size()) : 0;
    hash.addData(QByteArrayView(bytes.data(), std::max<ssize_t>(count, 0)));
    return count > 0;
}

std::optional<Run> runOnce(Launch launch, const std::function<bool(pid_t)>& goesOn)
{
    Receiver receiver;
    std::array ends{-1, -1};
    const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    if (!nothing.isOpen() || pipe2(ends.data(), O_CLOEXEC) != 0)
        throw Error("Could not take the program's output: " + lastSystemError() + ".");
    const Descriptor fromProgram(ends[0]);
    const Descriptor toTrial(ends[1]);
    launch.streams = {{0, nothing.get()}, {1, toTrial.get()}, {2, nothing.get()}};
    launch.environment[channelVariable] = receiver.address();

    Program program(launch);
    Milestones milestones;
    QCryptographicHash hash(QCryptographicHash::Md5);
    while (!program.poll()) {
        if (!goesOn(program.target()))
            return std::nullopt;
        digestSome(fromProgram, hash, 5);
        receiver.drain(milestones);
    }
    while (digestSome(fromProgram, hash, 0)) { }
    receiver.drain(milestones, true);
    const Ending ending = *program.poll();
    const Nanoseconds end = milestones.unfinished == 0 ? milestones.lastExit : ending.time;
    return Run{milestones.firstStart ? inSeconds(end - *milestones.firstStart) : -1,
               milestones.blocksReused, ending.status, hash.result()};
}

Tried compareRuns(const std::vector<Run>& asIs, const std::vector<Run>& changed)
{
    std::vector<double> before;
    std::vector<double> after;
    std::vector<double> gains;
    std::set<std::pair<int, QByteArray>> usualOutputs;
    std::set<std::pair<int, QByteArray>> allOutputs;
    for (std::size_t i = 0; i < asIs.size(); ++i) {
        before.push_back(asIs[i].seconds);
        after.push_back(changed[i].seconds);
        gains.push_back(before.back() - after.back());
        usualOutputs.emplace(asIs[i].status, asIs[i].digest);
        allOutputs.emplace(changed[i].status, changed[i].digest);
    }
    allOutputs.insert(usualOutputs.begin(), usualOutputs.end());
    return {estimateMedian(before),        estimateMedian(after),       estimateMedian(gains),
            static_cast<int>(asIs.size()), changed.back().blocksReused, allOutputs.size() == 1,
            usualOutputs.size() > 1};
}

} // namespace

int pairsFor(double secondsOfOneRun)
{
    constexpr double longRun = 30;
    return secondsOfOneRun < longRun ? mostPairs : mostPairs / 2;
}

std::optional<Tried> tryReuse(const Launch& launch, int pairs, int usualStatus,
                              const std::function<bool(int, pid_t)>& goesOn)
{
    // Both arms have the library, which marks the end of CUDA's start. LD_PRELOAD cannot quote a
    // path, so it gets the name alone if the folder has a separator in it.
    Launch asIs = launch;
    const auto prepend = [&](const std::string& name, const std::string& value) {
        const std::string before = launch.variable(name);
        asIs.environment[name] = before.empty() ? value : value + ":" + before;
    };
    std::string library = injectedLibrary("reuse");
    if (const std::size_t slash = library.rfind('/'); library.find(' ') != std::string::npos) {
        prepend("LD_LIBRARY_PATH", library.substr(0, slash));
        library.erase(0, slash + 1);
    }
    prepend("LD_PRELOAD", library);
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0"); // Otherwise it refuses any preload.
    Launch changed = asIs;
    changed.environment[reuseVariable] = "1";

    std::vector<Run> runsAsIs;
    std::vector<Run> runsChanged;
    for (int number = 0; number < 2 * pairs; ++number) {
        // So that drift falls on both alike.
        const bool reuses = number % 4 == 1 || number % 4 == 2;
        const auto run =
            runOnce(reuses ? changed : asIs, [&](pid_t target) { return goesOn(number, target); });
        if (!run || !goesOn(number, 0))
            return std::nullopt;
        if (!reuses && run->status != usualStatus) {
            throw Error(fmt::format("Run again with no input, the program ended with status {} and "
                                    "not {}.",
                                    run->status, usualStatus));
        }
        if (run->seconds < 0)
            throw Error("Run again with no input, the program did not start CUDA.");
        (reuses ? runsChanged : runsAsIs).push_back(*run);
    }
    return compareRuns(runsAsIs, runsChanged);
}

} // namespace slicewise::watch
