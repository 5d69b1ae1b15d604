#include "app/watch/watch_controller.h"

#include "app/saved/watch_file.h"
#include "app/tracing/command_words.h"

#include <csignal>

namespace slicewise {

std::unique_ptr<ViewController> makeWatchController(const ViewServices& services)
{
    return std::make_unique<WatchController>(services);
}

WatchController::WatchController(const ViewServices& services) : ViewController(services)
{
    m_timer.setInterval(100);
    connect(&m_timer, &QTimer::timeout, this, &WatchController::poll);
    connect(&workspace(), &Workspace::adopted, this, [this](const Opened& found) {
        const auto* part = found.parts.find<WatchPart>();
        if (part && isRunning())
            emit failed(
                Failure(Error("A program is being watched. Stop it, and open that again.")));
        else if (part)
            adopt(*part);
    });
}

// The view is never empty: until there is something else, it shows the built-in recording.
void WatchController::setVisibleView(std::optional<View> view)
{
    const bool wasVisible = std::exchange(m_isVisible, view == View::Watch);
    if (!m_isVisible || wasVisible || m_session)
        return;
    if (report()) {
        emit completed();
        return;
    }
    workspace().onFileThread(
        m_introduction.guardFailure([this](const Failure& failure) { emit failed(failure); }),
        [show = m_introduction.guard([this](const WatchPart& part) { adopt(part); })] {
            show(openBuiltInWatch());
        });
}

void WatchController::start(const QString& line, const QString& folder, bool tries)
{
    if (isRunning())
        return;
    try {
        auto output = std::make_unique<watch::ProgramOutput>();
        watch::Launch launch = watch::launchFrom(line.toStdString());
        launch.folder = folder.toStdString();
        launch.streams = output->streams();
        launch.hasOwnGroup = true;
        adopt({.session =
                   std::make_shared<watch::Session>(watch::Session::Order{launch, tries, true})},
              std::move(output));
    } catch (const Error& error) {
        emit failed(Failure(error));
    }
}

// The last report stays until the program has started, so that a slip of the finger loses nothing.
void WatchController::adopt(const WatchPart& part, std::unique_ptr<watch::ProgramOutput> output)
{
    m_introduction.advance();
    m_session = part.session;
    m_output = std::move(output);
    emit restarted();
    if (m_session) {
        m_session->start();
        m_timer.start();
        m_isAwaitingFirst = true;
    } else {
        m_progress = {part.saved};
        m_savedPath = part.path;
        emit replaced();
    }
    emit reported();
    if (m_isVisible && !m_session)
        emit completed();
}

void WatchController::poll()
{
    if (m_session->isOver()) {
        m_timer.stop();
        try {
            m_session->ending();
        } catch (const std::exception& error) {
            emit failed(Failure(error));
        }
    }
    if (const auto progress = m_session->progress(); progress.report) {
        m_progress = progress;
        m_savedPath.clear();
        if (std::exchange(m_isAwaitingFirst, false))
            emit replaced();
    }
    emit reported();
}

void WatchController::stop()
{
    if (!isRunning())
        return;
    m_session->send(m_session->isInterrupted() ? SIGKILL : SIGTERM);
    m_session->interrupt();
}

void WatchController::save(const std::string& path)
{
    if (const auto saved = m_progress.report)
        workspace().saveWith(path, [path, saved] { WatchFile(path, true).save(*saved); });
}

std::optional<QString> WatchController::output() const
{
    return m_output ? std::optional(m_output->tail()) : std::nullopt;
}

} // namespace slicewise
