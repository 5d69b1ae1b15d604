#pragma once

#include "app/workspace/race_job.h"
#include "app/workspace/view.h"
#include "app/workspace/worker.h"

#include <QObject>
#include <QThreadPool>

namespace slicewise {

struct Failure {
    QString message;
    bool isUsage = false;
};

// What is open and what is being done to it. It lives on the GUI thread and never blocks it.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace(Backend backend, const Recipe& recipe);
    ~Workspace() override;

    // If it cannot be read, openFailed() says why and everything stays as it was.
    void open(const std::string& input, const SliceRange& slices = {});
    void setRecipe(const Recipe& recipe);
    void setStrategy(int lane, const Strategy& strategy);
    void setSlice(int slice);
    void setPaused(bool paused);
    void restartRace();
    // Only the view that can be seen works.
    void setVisibleView(std::optional<View> view);
    void noteFrameShown() { ++m_controls.framesShown; }

    const OpenStack* stack() const { return m_stack.get(); }
    const Recipe& recipe() const { return m_recipe; }
    const std::vector<Strategy>& strategies() const { return m_strategies; }
    int slice() const { return m_controls.slice; }
    bool isPaused() const { return m_isPaused; }
    const RaceReport& raceReport() const { return m_raceReport; }
    const std::optional<MachineStatus>& machine() const { return m_machine; }
    FrameExchange& pane(int index) { return m_panes[index]; }

signals:
    void started();
    void startFailed(const slicewise::Failure& failure);
    void opening(const QString& input);
    void opened();
    void openFailed(const slicewise::Failure& failure);
    void jobsRestarted();
    void jobFailed(const slicewise::Failure& failure);
    void sliceChanged();
    void pausedChanged();
    void raceReported();
    void presented();
    void resultCompleted(slicewise::View view);

private:
    void restartExplore();
    void restartJobs();
    void updateControls();

    // Wraps a handler so that any thread can call it, and it runs on this one unless the counter
    // has moved on since. That drops the results of work that has been replaced.
    template <class Handler>
    auto whileCurrent(const int& counter, Handler handler);
    template <class Signal>
    auto failsWith(const int& counter, Signal signal);

    std::shared_ptr<const OpenStack> m_stack;
    Recipe m_recipe;
    std::vector<Strategy> m_strategies;
    bool m_isPaused = false;
    std::optional<View> m_visibleView;
    RaceReport m_raceReport;
    std::optional<MachineStatus> m_machine;

    const int m_startNumber = 0;
    int m_openNumber = 0;
    int m_raceNumber = 0;
    int m_exploreNumber = 0;
    bool m_hasExploreFailed = false;

    Controls m_controls;
    std::array<FrameExchange, paneCount> m_panes;
    QThreadPool m_readers;
    std::optional<Worker> m_worker;
};

} // namespace slicewise
