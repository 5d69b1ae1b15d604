#pragma once

#include "app/compare/race_job.h"
#include "app/compare/recording.h"
#include "app/worker/generation.h"

namespace slicewise {

// What is measured beside the race, because a view of it is open.
struct Study {
    enum class Kind { None, Survey, Sweep };

    Kind kind = Kind::None;
    SweepAxis axis = SweepAxis::OutputSize;
    bool sweepsAll = false; // Otherwise only the lanes' strategies.

    bool operator==(const Study&) const = default;
};

// The named strategies of these ones' families, followed by the custom ones among them.
std::vector<Strategy> allStrategiesWith(const std::vector<Strategy>& lanes);

struct RaceOrder {
    std::shared_ptr<const OpenStack> stack; // Null until one is open.
    Recipe recipe;
    std::vector<Strategy> strategies;
    const Recording* recording = nullptr; // If there is one, it is replayed instead.
    bool canBeSeen = false;
    bool hasLostDevice = false;
};

// Runs Compare's race and the study beside it on the worker, and holds what they have found. It
// lives on the GUI thread.
class Racer : public QObject {
    Q_OBJECT

public:
    struct Link {
        const Controls& controls;
        // It is asked each time, so that the racer never holds the last reference to a stack.
        std::function<RaceOrder()> order;
        std::function<void(JobKind, JobRequest)> submit;
        std::function<void(std::function<void(const std::exception&)> failed,
                           std::function<void()> work)>
            onFileThread;
    };

    explicit Racer(Link link) : m_link(std::move(link)) { }

    // Forgets all results. A race that cannot be seen does not start, but becomes due.
    void restart();
    bool isDue() const { return m_isDue; }

    void setStudy(const Study& study);
    void markFailed() { m_report.hasFailed = true; }

    const RaceReport& report() const { return m_report; }

signals:
    void restarted();
    void reported();
    void presented();
    void completed();
    void failed(const slicewise::Failure& failure);

private:
    void startRace(const RaceOrder& order);
    void startStudy();
    void submitOnceRead(JobKind kind, const Generation& generation, const RaceOrder& order,
                        JobRequest request);

    Link m_link;
    Study m_study;
    RaceReport m_report;
    Generation m_racing{*this};
    Generation m_studying{*this};
    bool m_isDue = false;
};

} // namespace slicewise
