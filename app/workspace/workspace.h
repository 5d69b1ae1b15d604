#pragma once

#include "app/compare/racer.h"
#include "app/compare/recording.h"
#include "app/explore/player.h"
#include "app/saved/comparison_file.h"
#include "app/window/export_queue.h"
#include "app/worker/worker.h"
#include "app/workspace/opened.h"
#include "app/workspace/recipe_history.h"
#include "app/workspace/workspace_file.h"

#include <QImage>
#include <QObject>
#include <QThreadPool>

namespace slicewise {

// What is open and what is being done to it. It lives on the GUI thread and never blocks it.
class Workspace : public QObject {
    Q_OBJECT

public:
    using DeviceOpener = std::function<OpenedDevice()>;

    Workspace(DeviceChoice choice, const Recipe& recipe);
    Workspace(DeviceOpener open, const Recipe& recipe);
    ~Workspace() override;

    // A stack, a saved comparison or a saved workspace. If it cannot be read, openFailed() says why
    // and everything stays as it was.
    void open(const Input& input);
    // A stack, together with what to do to it.
    void open(const Input& input, const Recipe& recipe, std::vector<Strategy> strategies);
    // The built-in recording, on the two lanes that a live race starts with.
    void openRecordedPair();
    void setRecipe(const Recipe& recipe);
    // -1 undoes a change of the recipe, and 1 redoes it.
    void stepHistory(int step);
    bool canStepHistory(int step) const { return m_history.canStep(step); }
    void setStrategies(std::vector<Strategy> strategies);
    void addLane();
    void setStudy(const Study& study) { m_racer.setStudy(study); }
    void setRealTime(bool isRealTime);
    void setOnSameSlice(bool isOnSameSlice);
    void setPaused(bool paused);
    // This, like any change that a recording does not hold, goes back to measuring here.
    void restartRace();
    // The recording that such a change has left, until another stack is opened.
    bool hasLeftRecording() const { return m_leftRecording != nullptr; }
    void returnToRecording();
    // These replace what is there, work on another thread, and end in saved() or saveFailed().
    void save(const std::string& path, ComparisonFormat format);
    void save(const std::string& path, const QImage& picture);
    void save(const std::string& path, View view);
    // Only the view that can be seen is given any work.
    void setVisibleView(std::optional<View> view);
    // Goes on from where it was, after the GPU has failed.
    void switchToCpu();
    // Looks, on another thread, whether a file of the stack has been written to since it opened.
    void checkInput();
    void noteFrameShown() { ++m_controls.framesShown; }

    const std::shared_ptr<const OpenStack>& stack() const { return m_stack; }
    ExportQueue& exports() { return m_exports; }
    Explorer& explorer() { return m_explorer; }
    Player& player() { return m_player; }
    const Recording* recording() const { return m_recording.get(); }
    const Recipe& recipe() const { return m_history.current(); }
    bool isRecipeEdited() const { return m_isRecipeEdited; }
    const std::vector<Strategy>& strategies() const { return m_strategies; }
    // A sentence, or nothing if a lane can show it now.
    std::string whyUnavailable(const Strategy& strategy) const;
    bool isPaused() const { return m_isPaused; }
    const RaceReport& raceReport() const { return m_racer.report(); }
    const std::optional<MachineStatus>& machine() const { return m_machine; }
    FrameExchange& pane(int index) { return m_panes[index]; }

signals:
    void started();
    void startFailed(const slicewise::Failure& failure);
    void deviceLost(const slicewise::Failure& failure);
    void opening(const QString& input);
    void opened(const slicewise::Input& named);
    // Along with a stack, by something other than a control of its own.
    void viewRequested(slicewise::View view);
    void openFailed(const slicewise::Failure& failure);
    void inputChanged(const slicewise::Failure& failure);
    void recipeChanged();
    void recipeReplaced();
    void strategiesChanged();
    void saved(const QString& path);
    void saveFailed(const slicewise::Failure& failure);
    void jobsRestarted();
    void jobFailed(const slicewise::Failure& failure);
    void pausedChanged();
    void raceReported();
    void presented();
    void resultCompleted(slicewise::View view);

private:
    void startWorker(DeviceOpener open);
    void adopt(const Opened& found);
    void applyRecipe();
    void leaveRecording();
    RaceOrder raceOrder() const;
    void updateControls();

    void onFileThread(std::function<void(const std::exception&)> failed,
                      std::function<void()> work);
    void openWith(const Input& input, std::function<Opened()> work);
    void saveWith(const std::string& path, std::function<void()> work);

    std::shared_ptr<const OpenStack> m_stack;
    std::unique_ptr<Recording> m_recording;
    std::unique_ptr<Recording> m_leftRecording;
    RecipeHistory m_history;
    std::vector<Strategy> m_strategies;
    bool m_isRecipeEdited = false;
    bool m_isPaused = false;
    bool m_hasLostDevice = false;
    std::optional<View> m_visibleView;
    std::optional<MachineStatus> m_machine;

    const Generation m_lifetime{*this};
    Generation m_opening{*this};

    Controls m_controls;
    std::array<FrameExchange, paneCount> m_panes;
    Explorer m_explorer;
    Player m_player{m_explorer};
    ExportQueue m_exports;
    Racer m_racer;
    // Last, so that their threads stop before anything that they report to goes.
    QThreadPool m_fileThreads;
    std::optional<Worker> m_worker;
};

} // namespace slicewise
