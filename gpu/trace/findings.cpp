#include "gpu/trace/findings.h"

#include "gpu/trace/advice.h"
#include "gpu/trace/loop.h"

#include <algorithm>
#include <map>
#include <utility>

namespace slicewise::watch {
namespace {

constexpr std::uint64_t fewestRepeats = 4;

// What one site has done wrong.
struct Charge {
    Kind kind;
    Waste waste;
    std::uint32_t otherSite = 0; // Its partner, if the change does away with that too.
    bool isChangedOnHost = false;
};

// What it holds grows through most of the run, and until its loop ends. Start-up fails the first
// test, and a pool that has found its size the second.
bool keepsGrowing(const Tally& tally, const ProcessSummary& process)
{
    constexpr std::uint64_t fewestRounds = 8;
    const std::uint64_t launchesOfLoop = process.tallies[tally.nextLaunch].calls;
    return tally.rounds >= fewestRounds && tally.calls - tally.releases >= fewestRounds
           && 2 * (tally.launchesAtPeak - tally.launchesBeforeFirst) >= process.launches
           && tally.callsOfNextLaunch + launchesOfLoop / 10 + 1 >= launchesOfLoop;
}

bool isStartUp(const Tally& tally, const Loop& loop)
{
    return tally.lastStart < loop.start && 10 * tally.calls < loop.iterations;
}

// cublasCreate, cufftPlan2d and the like allocate what their handle needs.
bool makesHandleOfLibrary(const Origin& origin)
{
    const auto has = [&](const char* word) {
        return origin.library.find(word) != std::string::npos;
    };
    return !origin.library.starts_with("cuda") && (has("Create") || has("Plan"));
}

void chargeBlocks(const Tally& tally, const Origin& origin, const ProcessSummary& process,
                  std::vector<Charge>& charges)
{
    const bool isMemory = tally.action == Action::Allocate || tally.action == Action::Pin;
    const bool isSetup = !isMemory || makesHandleOfLibrary(origin);
    const std::uint64_t held = tally.calls - tally.releases;
    const bool pilesUp = keepsGrowing(tally, process) && !origin.isPool;
    Waste waste = tally.making;
    waste.calls = tally.calls;
    waste.bytes = tally.bytes;
    if (pilesUp && isMemory)
        charges.push_back({Kind::Leak, {held, tally.bytesHeld, waste.least, waste.most}});
    if (tally.remakes >= fewestRepeats || (pilesUp && !isMemory)) {
        charges.push_back({isSetup                       ? Kind::RepeatedSetup
                           : tally.action == Action::Pin ? Kind::RepeatedPinning
                                                         : Kind::RepeatedAllocation,
                           waste, tally.partner});
    }
}

// The bytes must still cross the link, however they are sent.
Waste lessTransfer(Waste waste, WorkKind direction, const LinkRates& link)
{
    if (direction == WorkKind::DeviceCopy)
        return waste;
    const LinkRates::Bounds& rate = direction == WorkKind::Upload ? link.upload : link.download;
    const auto rest = [&](Nanoseconds time, double bytesEachSecond) {
        const double transfer = 1e9 * static_cast<double>(waste.bytes) / bytesEachSecond;
        return std::max<Nanoseconds>(0, time - static_cast<Nanoseconds>(transfer));
    };
    return {waste.calls, waste.bytes, rest(waste.least, rate.slowest),
            rest(waste.most, rate.fastest)};
}

void chargeCopies(const Tally& tally, const Origin& origin, const LinkRates& link,
                  std::vector<Charge>& charges)
{
    // Pinning costs more than one copy gains, so it pays only for memory that is used again.
    if (tally.pageable.calls >= fewestRepeats && tally.rounds + tally.sameMemory >= fewestRepeats) {
        constexpr Nanoseconds startOfPinnedCopy = 8000;
        Waste waste = lessTransfer(tally.pageable, tally.direction, link);
        waste.least = std::max<Nanoseconds>(
            0, waste.least - startOfPinnedCopy * static_cast<Nanoseconds>(waste.calls));
        charges.push_back({Kind::PageableCopy, waste});
    }
    if (tally.joinable.calls >= 2 * fewestRepeats) {
        Waste waste = lessTransfer(tally.joinable, tally.direction, link);
        waste.calls = tally.calls;
        waste.bytes = tally.bytes;
        charges.push_back({Kind::SmallCopies, waste});
    }
    // Each round trip is two calls. The first upload of a loop may have no download before it.
    // Changed data must come from the same memory, but NumPy gives each result new memory.
    const bool alwaysReturns = tally.returned.calls == 2 * tally.calls
                               && (tally.returnsInPlace == tally.calls || origin.isPython);
    const bool isMostlyUnchanged = tally.returnedUnchanged.calls >= tally.calls;
    if (tally.calls >= fewestRepeats && (alwaysReturns || isMostlyUnchanged)) {
        charges.push_back({Kind::RoundTrip,
                           alwaysReturns ? tally.returned : tally.returnedUnchanged, tally.partner,
                           !isMostlyUnchanged});
    }
}

std::vector<Charge> chargesOf(std::uint32_t site, const ProcessSummary& process, const Loop& loop,
                              const LinkRates& link)
{
    const Tally& tally = process.tallies[site];
    std::vector<Charge> charges;
    if (tally.making.calls > 0 && !isStartUp(tally, loop))
        chargeBlocks(tally, process.origins[site], process, charges);
    if (tally.action == Action::Copy)
        chargeCopies(tally, process.origins[site], link, charges);
    // A wait that is needed in most iterations cannot be taken out of the line.
    if (tally.needlessWaits.calls >= fewestRepeats && 2 * tally.needlessWaits.calls > tally.calls)
        charges.push_back({Kind::NeedlessWait, tally.needlessWaits});
    return charges;
}

struct Candidate {
    Finding finding;
    double largestPart = -1;
    double secondsOfLoops = 0;
    int lastProcess = -1;
};

void addCharge(Candidate& candidate, const Charge& charge, std::uint32_t site,
               const ProcessSummary& process, int number)
{
    // Watching and the next run's noise each move a time by a few percent.
    constexpr double margin = 0.1;
    Finding& finding = candidate.finding;
    const Origin& origin = process.origins[site];
    finding.kind = charge.kind;
    finding.calls += charge.waste.calls;
    finding.bytes += charge.waste.bytes;
    finding.leastSaved += (1 - margin) * inSeconds(charge.waste.least);
    finding.mostSaved += (1 + margin) * inSeconds(charge.waste.most);
    if (const double part = inSeconds(charge.waste.most); part > candidate.largestPart) {
        candidate.largestPart = part;
        if (!origin.places.empty()) {
            finding.place = origin.places.front();
            finding.callers.assign(origin.places.begin() + 1, origin.places.end());
        }
        finding.advice = adviceFor({charge.kind, process.tallies[site], origin,
                                    process.origins[charge.otherSite], charge.isChangedOnHost});
        if (std::exchange(finding.process, number) != number)
            finding.labels.clear();
    }
    if (origin.places.size() > 1 && std::ranges::count(finding.otherCallers, origin.places[1]) == 0)
        finding.otherCallers.push_back(origin.places[1]);
    if (finding.process == number) {
        finding.labels.push_back(static_cast<int>(site));
        if (charge.otherSite != 0)
            finding.labels.push_back(static_cast<int>(charge.otherSite));
    }
}

bool isWorthChanging(const Candidate& candidate)
{
    constexpr double leastShare = 0.03;
    constexpr double leastSeconds = 1e-3;
    return candidate.finding.kind == Kind::Leak
           || candidate.finding.likelySaved()
                  >= std::max(leastSeconds, leastShare * candidate.secondsOfLoops);
}

} // namespace

std::vector<Finding> findingsIn(std::span<const ProcessSummary> processes, const LinkRates& link)
{
    std::map<std::tuple<Kind, Place, std::string>, Candidate> candidates;
    for (int number = 0; number < std::ssize(processes); ++number) {
        const ProcessSummary& process = processes[number];
        const Loop loop = findLoop(process);
        for (std::uint32_t site = 1; site < process.tallies.size(); ++site) {
            const Origin& origin = process.origins[site];
            const Place place = origin.places.empty() ? Place() : origin.places.front();
            for (const Charge& charge : chargesOf(site, process, loop, link)) {
                Candidate& candidate = candidates[{charge.kind, place, origin.address}];
                addCharge(candidate, charge, site, process, number);
                if (std::exchange(candidate.lastProcess, number) != number)
                    candidate.secondsOfLoops += loop.seconds();
            }
        }
    }
    std::vector<Finding> findings;
    for (auto& [key, candidate] : candidates) {
        if (const auto& callers = candidate.finding.callers; !callers.empty())
            std::erase(candidate.finding.otherCallers, callers.front());
        if (isWorthChanging(candidate))
            findings.push_back(std::move(candidate.finding));
    }
    std::ranges::stable_sort(findings, std::greater(), &Finding::likelySaved);
    return findings;
}

} // namespace slicewise::watch
