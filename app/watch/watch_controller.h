#pragma once

#include "app/tracing/program_output.h"
#include "app/watch/watch_format.h"
#include "app/window/view_controller.h"

#include <QTimer>

namespace slicewise {

// The state of the Watch view: a program that runs or has run, or a saved watch.
class WatchController : public ViewController {
    Q_OBJECT

public:
    explicit WatchController(const ViewServices& services);

    void setVisibleView(std::optional<View> view) override;

    // The line is read as a shell would read it. What goes wrong ends in failed().
    void start(const QString& line, const QString& folder, bool tries);
    // Asks the program to end. A second call kills it.
    void stop();
    void save(const std::string& path);

    bool isRunning() const { return m_timer.isActive(); }
    const watch::WatchReport* report() const { return m_progress.report.get(); }
    const watch::Session::Progress& progress() const { return m_progress; }
    // Empty unless the report has been opened from a file.
    const std::string& savedPath() const { return m_savedPath; }
    // Nothing unless the window has started the program.
    std::optional<QString> output() const;

signals:
    // Another watch has taken the place of the last.
    void replaced();
    void reported();

private:
    void adopt(const WatchPart& part, std::unique_ptr<watch::ProgramOutput> output = {});
    void poll();

    std::unique_ptr<watch::ProgramOutput> m_output;
    std::shared_ptr<watch::Session> m_session;
    watch::Session::Progress m_progress;
    std::string m_savedPath;
    bool m_isAwaitingFirst = false; // The report on show is not yet that of the session.
    bool m_isVisible = false;
    QTimer m_timer;
    Generation m_introduction{*this};
};

} // namespace slicewise
