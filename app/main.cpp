#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/signal_relay.h"
#include "app/watch/watch_format.h"
#include "gpu/core/error.h"
#include "ui/shell/run_window.h"

#include <csignal>

namespace slicewise {
namespace {

void showWatch(const std::shared_ptr<watch::Session>& session)
{
    WindowRequest request;
    request.view = View::Watch;
    request.printMessage = printMessage;
    request.parts.emplace().add(WatchPart{.session = session});
    request.isToClose = SignalRelay::hasBeenStopped;
    runWindow(request);
}

int run(const Arguments& arguments)
{
    switch (arguments.command) {
    case Command::Info:
        return runInfo(arguments);
    case Command::Process:
        return runProcess(arguments);
    case Command::Compare:
        return runCompare(arguments);
    case Command::Watch:
        return runWatch(arguments, showWatch);
    case Command::Code:
        return runCode(arguments);
    case Command::Steps:
        return runSteps(arguments);
    case Command::Doctor:
        return runDoctor(arguments);
    case Command::Window:
        break;
    }
    runWindow({arguments.input, arguments.namesInput, arguments.recipe, arguments.namesSteps,
               arguments.device, arguments.view, arguments.theme, arguments.screenshot,
               arguments.force, printMessage, arguments.arraysFrom});
    return 0;
}

int runOrSayWhatTheInputIs(const Arguments& arguments)
{
    try {
        return run(arguments);
    } catch (const UnknownFormat&) {
        refuseSavedFiles(arguments.input);
        throw;
    }
}

} // namespace
} // namespace slicewise

// A helper process does not come here: see app/io/helper/helper_main.cpp.
int main(int count, char** words)
{
    using namespace slicewise;
    std::signal(SIGXFSZ, SIG_IGN); // A limit on file size then gives an error, and not a kill.
    std::signal(SIGPIPE, SIG_IGN); // A reader that has left, such as head, must not stop the work.
    try {
        const auto arguments = parseArguments(count, words);
        return arguments ? runOrSayWhatTheInputIs(*arguments) : 0;
    } catch (const std::exception& error) {
        printMessage(messageOf(error));
        return dynamic_cast<const UsageError*>(&error) ? 2 : 1;
    }
}
