#include "ui/shell/run_window.h"

#include "app/machine/display_probe.h"
#include "app/saved/picture_file.h"
#include "app/worker/gl_context.h"
#include "gpu/core/error.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QStatusBar>
#include <QTimer>

namespace slicewise {
namespace {

// Time for the status line to have counted a whole second of frames.
constexpr std::chrono::milliseconds screenshotDelay(2100);
constexpr std::chrono::milliseconds figuresDelay(70); // And for Explore to have written its text.

void showSampleIfNothingOpens(Workspace& workspace, const WindowRequest& request)
{
    const auto fallBack = [&workspace, &request](const Failure& failure) {
        if (workspace.stack())
            return;
        request.printMessage(failure.message.toStdString());
        const auto sayWhy = [&workspace, failure] { emit workspace.openFailed(failure); };
        QObject::connect(&workspace, &Workspace::opened, &workspace, sayWhy,
                         Qt::SingleShotConnection);
        workspace.open("sample:phantom");
    };
    QObject::connect(&workspace, &Workspace::openFailed, &workspace, fallBack,
                     Qt::SingleShotConnection);
}

// The status bar shows the text once the first stack is open, since opening clears that bar.
void sayOnceOpen(const QString& text, Workspace& workspace, MainWindow& window)
{
    QObject::connect(
        &workspace, &Workspace::opened, &window,
        [&window, text] { window.statusBar()->showMessage(text, 15000); },
        Qt::SingleShotConnection);
}

} // namespace

void runWindow(const WindowRequest& request)
{
    const DisplayProbe display;
    if (const std::string& problem = display.problem(); !problem.empty()) {
        throw DeviceUnavailable(problem
                                + " The window needs one, or xvfb-run. The commands in "
                                  "slicewise --help do not.");
    }
    std::optional<PictureFile> screenshot;
    if (!request.screenshot.empty()) {
        refuseToReplaceInput(request.screenshot, request.input, {});
        screenshot.emplace(request.screenshot, request.isForced);
    }

    const auto application = makeApplication<QApplication>();
    QApplication::setWindowIcon(QIcon(":/icons/slicewise.svg"));
    QApplication::setDesktopFileName("slicewise");
    // A screenshot does not depend on what its user did last.
    Settings settings = screenshot ? Settings() : loadSettings();
    settings.view = request.view.value_or(settings.view);
    applyTheme(request.theme.value_or(settings.theme));
    Workspace workspace(request.device, withDefaultSteps(request.recipe));
    const bool resumes =
        !request.recipe.hasSteps() && settings.recipe && *settings.recipe != workspace.recipe();
    if (resumes)
        workspace.setRecipe(*settings.recipe);
    MainWindow window(workspace, settings);
    if (resumes)
        sayOnceOpen(
            QObject::tr("This is your recipe from last time. Ctrl+Z gives the default one."),
            workspace, window);
    if (!settings.problem.isEmpty()) {
        request.printMessage(settings.problem.trimmed().toStdString());
        sayOnceOpen(settings.problem, workspace, window);
    }

    std::optional<Failure> fatal;
    const auto stop = [&](const Failure& failure) {
        fatal = fatal.value_or(failure);
        QApplication::exit();
    };
    QObject::connect(&workspace, &Workspace::startFailed, stop);
    QObject::connect(&workspace, &Workspace::started, [&] {
        if (const std::string& reason = workspace.machine()->fallbackReason; !reason.empty())
            request.printMessage("Using the CPU back end. " + reason);
        window.show(); // Not before: without OpenGL, showing it could crash.
    });

    QImage picture;
    if (screenshot) {
        QObject::connect(&workspace, &Workspace::openFailed, stop);
        QObject::connect(&workspace, &Workspace::jobFailed, stop);
        QObject::connect(&workspace, &Workspace::deviceLost, stop);
        const auto grab = [&] {
            picture = window.grab().toImage();
            QApplication::exit();
        };
        QObject::connect(
            &workspace, &Workspace::resultCompleted, &window,
            [&, grab](View view) {
                QTimer::singleShot(view == View::Compare ? screenshotDelay : figuresDelay, &window,
                                   grab);
            },
            Qt::SingleShotConnection);
    } else {
        showSampleIfNothingOpens(workspace, request);
    }
    // A CPU's race does not answer the question that a newcomer has about their GPU.
    if (!request.namesInput && request.input == Input() && !request.recipe.hasSteps() && !resumes
        && settings.view == View::Compare) {
        QObject::connect(
            &workspace, &Workspace::started, &window,
            [&] {
                if (workspace.machine()->fallbackReason.empty())
                    workspace.open(request.input);
                else
                    workspace.openRecordedPair();
            },
            Qt::SingleShotConnection);
    } else {
        workspace.open(request.input);
    }
    QApplication::exec();

    if (fatal && fatal->isUsage)
        throw UsageError(fatal->message.toStdString());
    if (fatal)
        throw Error(fatal->message.toStdString());
    if (!screenshot)
        return saveSettings(window.settings());
    if (const auto& stack = workspace.stack()) // Only an open stack knows all its files.
        refuseToReplaceInput(request.screenshot, stack->input, stack->source->info());
    screenshot->save(picture);
}

} // namespace slicewise
