#pragma once

#include "app/code/project.h"
#include "app/compare/lineup.h"
#include "app/compare/race_job.h"
#include "app/saved/comparison_file.h"
#include "app/window/view_controller.h"

namespace slicewise {

// What is measured beside the race, because its tab is open.
struct Study {
    enum class Kind { None, Survey, Sweep };

    Kind kind = Kind::None;
    SweepAxis axis = SweepAxis::OutputSize;
    bool sweepsAll = false; // Otherwise a sweep covers only the lanes' strategies.

    bool operator==(const Study&) const = default;
};

// Compare's controller. It holds the lanes, runs their race and the study beside it on the worker,
// and keeps what those have found.
class Racer : public ViewController {
    Q_OBJECT

public:
    explicit Racer(const ViewServices& services);

    // Opens a stack, and races these strategies on the recipe.
    void open(const Input& input, const Recipe& recipe, std::vector<Strategy> strategies);
    // Opens the built-in recording, on the two lanes that a live race starts with.
    void openRecordedPair();
    // Writes the code of a lane, with the slices that are being raced. It ends as the workspace's
    // saves do.
    void saveProject(const std::string& folder, const Strategy& strategy, ProjectKind kind);
    // Saves the comparison as Workspace::saveWith does.
    void save(const std::string& path, ComparisonFormat format);

    const std::vector<Strategy>& strategies() const { return m_lineup.strategies(); }
    void setStrategies(std::vector<Strategy> strategies);
    // Adds the next strategy down the ladder that is not racing yet.
    void addLane();
    // A sentence on why no lane can show the strategy now, or nothing if one can.
    std::string whyUnavailable(const Strategy& strategy) const;

    // Null in a live race.
    const Recording* recording() const { return m_lineup.recording(); }
    // Restarting leaves a recording, as does any change that the recording does not hold.
    void restartRace();
    bool hasLeftRecording() const { return m_lineup.leftRecording() != nullptr; }
    void returnToRecording();

    bool isPaused() const { return m_isPaused; }
    void setPaused(bool paused);
    void setRealTime(bool isRealTime) { m_controls->isRealTime = isRealTime; }
    void setOnSameSlice(bool isOnSameSlice);
    void setStudy(const Study& study);

    const RaceReport& report() const { return m_report; }
    FrameExchange& pane(int lane) const { return *m_panes.at(lane); }

    void setVisibleView(std::optional<View> view) override;
    void addParts(ViewParts& parts) const override;
    void openIntroduction() override;

signals:
    // The results have been dropped, and the lanes or the recording may be others now.
    void strategiesChanged();
    void pausedChanged();
    void reported();
    void presented();

private:
    void adopt(const Opened& found);
    void followRecipe(RecipeCause cause);
    void followToCpu();
    void updateControls();

    void restart();
    // Drops all results. A race that cannot be seen does not start, but becomes due.
    void startJobs();
    void startRace();
    void startStudy();
    void startOnceRead(JobSlot& slot, const Generation& generation, JobRequest request);

    Lineup m_lineup;
    Study m_study;
    RaceReport m_report;
    bool m_isPaused = false;
    bool m_isVisible = false;
    bool m_isDue = false;
    std::shared_ptr<RaceControls> m_controls = std::make_shared<RaceControls>();
    LanePanes m_panes{};
    JobSlot m_raceSlot{worker(), JobTurn::Middle};
    JobSlot m_studySlot{worker(), JobTurn::Middle};
    Generation m_racing{*this};
    Generation m_studying{*this};
};

} // namespace slicewise
