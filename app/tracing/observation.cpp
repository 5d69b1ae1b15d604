#include "app/tracing/observation.h"

#include "gpu/trace/watch_report.h"

#include <filesystem>

namespace slicewise::watch {
namespace {

// A program with a stray pointer can write anything into its ring. Such a record must not take
// slicewise down before it has reported the rest.
bool isPlausible(Nanoseconds start, Nanoseconds end)
{
    constexpr Nanoseconds year = 366 * 86'400 * 1'000'000'000LL;
    static const Nanoseconds latest = now() + year;
    return start >= 0 && start <= end && end < latest;
}

std::string nameOf(const std::vector<Origin>& origins, int number)
{
    for (const Origin& origin : origins) {
        if (!origin.places.empty() && !origin.places.back().file.empty())
            return std::filesystem::path(origin.places.back().file).filename();
    }
    return "process " + std::to_string(number + 1);
}

} // namespace

ObjectFile* Observation::fileOf(Process& process, const std::string& path)
{
    ObjectFile*& file = process.files[path];
    if (std::error_code unknown; !file) {
        const auto changed = std::filesystem::last_write_time(path, unknown).time_since_epoch();
        file = &m_files.try_emplace({path, changed.count()}, path).first->second;
    }
    return file;
}

void Observation::take(int number, RecordType type, std::span<const std::byte> body)
{
    const std::scoped_lock lock(m_mutex);
    Process& process = m_processes[number];
    const std::string_view text(reinterpret_cast<const char*>(body.data()), body.size());
    switch (type) {
    case RecordType::Call:
        if (const auto call = recordIn<Call>(body);
            call && call->site <= mostSites && isPlausible(call->start, call->end))
            process.log->add(*call);
        break;
    case RecordType::Work:
        if (const auto work = recordIn<Work>(body); work && isPlausible(work->start, work->end))
            process.log->add(*work);
        break;
    case RecordType::Arrival:
        if (const auto arrival = recordIn<Arrival>(body))
            process.log->add(*arrival);
        break;
    case RecordType::Site:
        if (const auto stack =
                callStackIn(body, [&](const std::string& path) { return fileOf(process, path); }))
            process.sites.try_emplace(stack->site, Site{*stack, {}});
        break;
    case RecordType::Device:
        m_device = m_device.empty() ? text : m_device;
        break;
    case RecordType::Problem:
        m_problem = text;
        break;
    case RecordType::Ended:
        if (const auto milestone = recordIn<Milestone>(body))
            process.exit = milestone->time;
        break;
    default:
        break;
    }
}

// A script may start thousands of processes, and only the busiest few have their timelines shown.
void Observation::end(int number)
{
    const std::scoped_lock lock(m_mutex);
    Process& ended = m_processes[number];
    ended.log->finish();
    ended.summary = ended.log->summary();
    ended.log.reset();
    std::vector<ProcessSummary*> withEvents;
    for (auto& [each, process] : m_processes) {
        if (!process.summary.events.empty())
            withEvents.push_back(&process.summary);
    }
    std::ranges::stable_sort(withEvents, std::greater(), &ProcessSummary::calls);
    if (withEvents.size() > mostProcessesShown)
        withEvents.back()->events = std::vector<Excerpts::Kept>();
}

Observation::Snapshot Observation::snapshot()
{
    std::unique_lock lock(m_mutex);
    Snapshot snapshot{{}, m_device, m_problem, 0};
    std::vector<std::vector<Site*>> sites;
    for (auto& [number, process] : m_processes) {
        snapshot.processes.push_back(process.log ? process.log->summary() : process.summary);
        sites.emplace_back();
        for (auto& [site, known] : process.sites)
            sites.back().push_back(&known);
        snapshot.lastExit = snapshot.lastExit && process.exit
                                ? std::max(snapshot.lastExit, process.exit)
                                : std::nullopt;
    }
    lock.unlock(); // Naming is slow, and the rings must be drained meanwhile.

    for (int number = 0; ProcessSummary & process : snapshot.processes) {
        process.origins.resize(process.tallies.size());
        for (Site* site : sites[number]) {
            if (!site->origin)
                site->origin = originOf(site->stack);
            if (site->stack.site < process.origins.size())
                process.origins[site->stack.site] = *site->origin;
        }
        process.name = nameOf(process.origins, number++);
    }
    return snapshot;
}

} // namespace slicewise::watch
