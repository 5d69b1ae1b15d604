#include "ui/shell/run_window.h"

#include "app/io/input_text.h"
#include "app/machine/display_probe.h"
#include "app/machine/qt_application.h"
#include "app/saved/picture_file.h"
#include "app/saved/saved_json.h"
#include "app/window/live_input.h"
#include "gpu/core/error.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QStatusBar>
#include <QTimer>

namespace slicewise {
namespace {

// Steps that did nothing would leave their user with another result than they think.
void refuseStepsBesideSavedFile(const WindowRequest& request)
{
    const std::string& path = request.input.paths[0];
    if (!request.namesSteps || request.input != path)
        return;
    if (const auto kind = kindOfSavedFile(path)) {
        throw UsageError("\"" + path + "\" is a " + *kind
                         + ", which takes no steps. Open it alone, and change them in the window.");
    }
}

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
    refuseStepsBesideSavedFile(request);
    std::optional<live::Receiver> receiver;
    if (request.arraysFrom)
        receiver.emplace(Descriptor(*request.arraysFrom));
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
    const bool namesFile = request.namesInput && !isSample(request.input.paths[0]);
    settings.view = request.view.value_or(namesFile ? View::Explore : settings.view);
    const bool showsFileAsItIs = namesFile && settings.view != View::Compare;
    applyTheme(request.theme.value_or(settings.theme));
    WindowModel model(request.device, request.recipe);
    Workspace& workspace = model.workspace();
    const Worker& worker = model.worker();
    const bool resumes = !request.namesSteps && !showsFileAsItIs && settings.recipe
                         && *settings.recipe != workspace.recipe();
    if (resumes)
        workspace.setRecipe(*settings.recipe);
    if (!request.namesSteps)
        workspace.markRecipeAsOffered();
    MainWindow window(model, settings);
    if (resumes)
        sayOnceOpen(
            QObject::tr("This is your recipe from last time. Ctrl+Z gives the default one."),
            workspace, window);
    if (!settings.problem.isEmpty()) {
        request.printMessage(settings.problem.trimmed().toStdString());
        sayOnceOpen(settings.problem, workspace, window);
    }

    if (request.view == View::Compare) { // Large planes would otherwise open in Explore.
        QObject::connect(
            &workspace, &Workspace::opened, &window,
            [&workspace] { emit workspace.viewRequested(View::Compare); },
            Qt::SingleShotConnection);
    }

    std::optional<Failure> fatal;
    const auto stop = [&](const Failure& failure) {
        fatal = fatal.value_or(failure);
        QApplication::exit();
    };
    QObject::connect(&worker, &Worker::startFailed, stop);
    QObject::connect(&worker, &Worker::started, [&] {
        if (const std::string& reason = worker.machine()->fallbackReason; !reason.empty())
            request.printMessage("Using the CPU back end. " + reason);
        window.show(); // Shown any earlier, the window could crash for want of OpenGL.
    });

    QImage picture;
    if (screenshot) {
        QObject::connect(&workspace, &Workspace::openFailed, stop);
        QObject::connect(&worker, &Worker::deviceLost, stop);
        const auto grabNow = [&] {
            picture = window.grab().toImage();
            QApplication::exit();
        };
        const auto grab = [&window, &times = model.stepTimes(), grabNow](const ViewPage* page) {
            const auto grabIfReady = [&times, page, grabNow] {
                if (!times.isPending() && page->hasAllFigures())
                    grabNow();
            };
            auto* again = new QTimer(&window);
            again->callOnTimeout(grabIfReady);
            again->start(10);
            grabIfReady();
        };
        for (const auto& view : viewNames.entries) {
            const ViewController* controller = &model.controllerOf(view.value);
            const auto grabSoon = [&window, grab, page = &window.pageOf(view.value)] {
                QTimer::singleShot(page->settlingTime(), &window, [grab, page] { grab(page); });
            };
            QObject::connect(controller, &ViewController::failed, stop);
            QObject::connect(controller, &ViewController::completed, &window, grabSoon,
                             Qt::SingleShotConnection);
        }
    } else {
        showSampleIfNothingOpens(workspace, request);
    }
    std::optional<LiveInput> arrays;
    if (receiver)
        QObject::connect(&arrays.emplace(model, std::move(*receiver), request.device.card),
                         &LiveInput::closeRequested, &window, &QWidget::close);
    else if (request.parts)
        workspace.openWith({}, [parts = *request.parts] {
            return Opened{.named = {}, .stack = {}, .parts = parts};
        });
    else if (!request.namesInput && request.input == Input() && !request.namesSteps && !resumes)
        model.controllerOf(settings.view).openIntroduction();
    else if (showsFileAsItIs && settings.view != View::Watch)
        workspace.openChosen(request.input);
    else
        workspace.open(request.input);
    QTimer closing;
    if (request.isToClose) {
        closing.callOnTimeout([&] {
            if (request.isToClose())
                QApplication::exit();
        });
        closing.start(100);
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
