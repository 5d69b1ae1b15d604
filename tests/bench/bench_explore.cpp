// Times Explore with real widgets and input events. It needs a display whose OpenGL runs on the
// GPU. docs/performance.md has the results.
//
//     bench_explore [cpu]

#include "app/compare/racer.h"
#include "app/explore/explorer.h"
#include "app/machine/qt_application.h"
#include "gpu/expression/presets.h"
#include "gpu/recipe/flags.h"
#include "ui/canvas/image_view.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/histogram_slider.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QComboBox>
#include <QMouseEvent>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTemporaryDir>
#include <QTimer>
#include <fmt/core.h>

#include <deque>

using namespace slicewise;

namespace {

constexpr const char* input = "sample:noise:2048x2048x200:uint16";

void waitUntil(const std::function<bool()>& isReached)
{
    QTimer wake;
    wake.start(10);
    for (const auto start = Clock::now(); !isReached();) {
        if (secondsSince(start) > 60)
            qFatal("The window did not answer.");
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

// The longest time for which the GUI thread took no event.
class StallWatch {
public:
    StallWatch()
    {
        m_timer.setTimerType(Qt::PreciseTimer);
        m_timer.callOnTimeout([this] {
            m_longest = std::max(m_longest, secondsSince(std::exchange(m_last, Clock::now())));
        });
        m_timer.start(1);
    }

    double milliseconds() const { return 1000 * m_longest; }

private:
    QTimer m_timer;
    Clock::time_point m_last = Clock::now();
    double m_longest = 0;
};

// An input comes every 8 ms, as from a mouse. It is answered once a picture that knows of it, or of
// a later one, is on the screen.
void measure(const char* title, Explorer& explorer, ImageView& pane,
             const std::function<void(int)>& move)
{
    constexpr double seconds = 4;
    std::deque<std::pair<long, Clock::time_point>> waiting;
    std::vector<double> delays;
    int moves = 0;
    int frames = 0;
    std::uint64_t shown = pane.frame()->serial;
    const StallWatch stalls;
    QTimer mouse;
    mouse.setTimerType(Qt::PreciseTimer);
    mouse.callOnTimeout([&] {
        const auto start = Clock::now();
        const long before = explorer.request().number;
        move(++moves);
        if (explorer.request().number > before)
            waiting.emplace_back(before + 1, start);
    });
    QObject::connect(&pane, &ImageView::frameSwapped, &mouse, [&] {
        frames += std::exchange(shown, pane.frame()->serial) != pane.frame()->serial;
        for (; !waiting.empty() && waiting.front().first <= pane.frame()->caption.request;
             waiting.pop_front())
            delays.push_back(secondsSince(waiting.front().second));
    });
    mouse.start(8);
    const auto start = Clock::now();
    waitUntil([&] { return secondsSince(start) > seconds; });
    for (const auto& unanswered : waiting)
        delays.push_back(secondsSince(unanswered.second));
    std::ranges::sort(delays);
    fmt::print("{}: {:.0f} frames a second, {:.1f} ms from input to picture at the 95th "
               "percentile, longest stall {:.1f} ms\n",
               title, frames / seconds, 1000 * delays.at(delays.size() * 95 / 100),
               stalls.milliseconds());
}

// From the last key to the picture, with the pause that the editor leaves for more typing.
void measureStencils(const Explorer& explorer, const QWidget& window, ImageView& pane)
{
    Workspace& workspace = explorer.workspace();
    workspace.setRecipe(parseRecipe("--scale 2 --stencil I(0,0)"));
    waitUntil([opened = Clock::now()] { return secondsSince(opened) > 1; }); // The time to type.
    fmt::print("From new text to new picture, in ms:");
    for (const StencilPreset& preset : stencilPresets) {
        const auto start = Clock::now();
        window.findChild<QPlainTextEdit*>("stencilText")->setPlainText(preset.text);
        waitUntil([&] {
            return workspace.recipe().steps.back().find<Stencil>("expression")->text == preset.text;
        });
        const long request = explorer.request().number;
        waitUntil([&] { return pane.frame()->caption.request >= request; });
        fmt::print(" {} {:.0f}", preset.title, 1000 * secondsSince(start));
    }
    fmt::print("\n");
}

void sendMouse(QWidget* widget, QEvent::Type type, double x)
{
    QMouseEvent event(type, QPointF(x, 10), QPointF(), Qt::LeftButton, Qt::LeftButton, {});
    QApplication::sendEvent(widget, &event);
}

} // namespace

int main(int count, char** /*words*/)
try {
    const auto start = Clock::now();
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    const auto application = makeApplication<QApplication>();
    applyTheme();
    WindowModel model(count > 1 ? Backend::Cpu : Backend::Cuda,
                      parseRecipe("--scale 2 --edges magnitude"));
    Settings settings;
    settings.view = View::Explore;
    MainWindow window(model, settings);
    Workspace& workspace = model.workspace();
    auto& explorer = model.controller<Explorer>();
    auto& pane = *window.findChild<ImageView*>("result");
    workspace.open(input);
    waitUntil([&] { return model.worker().machine().has_value(); });
    const double started = secondsSince(start);
    window.show();
    waitUntil([&] { return pane.frame().has_value(); });
    fmt::print("{}: first picture after {:.2f} s, of which starting Qt, OpenGL and the device took "
               "{:.2f} s\n",
               model.worker().machine()->device.name, secondsSince(start), started);

    auto* slider = window.findChild<QSlider*>("sliceSlider");
    const auto scrub = [slider](int move) { slider->setValue(std::abs((move + 199) % 398 - 199)); };
    measure("Scrubbing, the first time through", explorer, pane, scrub);
    measure("Scrubbing again", explorer, pane, scrub);

    workspace.setRecipe(parseRecipe("--scale 2 --edges threshold"));
    waitUntil([&] { return explorer.isUpToDate(); });
    measure("Scrubbing thresholded edges", explorer, pane, scrub);
    auto* gradient = window.findChild<HistogramSlider*>("levelSlider");
    sendMouse(gradient, QEvent::MouseButtonPress, 100);
    measure("Dragging the threshold", explorer, pane, [gradient](int move) {
        sendMouse(gradient, QEvent::MouseMove, 20 + std::abs(move % 300 - 150));
    });
    sendMouse(gradient, QEvent::MouseButtonRelease, 100);

    const Recipe kept = workspace.recipe();
    measureStencils(explorer, window, pane);
    workspace.setRecipe(kept);

    const QTemporaryDir folder;
    const auto watch = [](const char* title, const auto& begin,
                          const std::function<bool()>& isOver) {
        const StallWatch stalls;
        begin();
        waitUntil(isOver);
        fmt::print("{}: longest stall {:.1f} ms\n", title, stalls.milliseconds());
    };
    const ExportOrder order{workspace.stack(), workspace.recipe(),
                            folder.filePath("edges.npy").toStdString()};
    watch(
        "Exporting", [&] { model.exports().add(order); },
        [&] { return !model.exports().isBusy(); });
    const Input next("sample:noise:4096x4096x50:float32");
    watch(
        "Opening 4096² planes", [&] { workspace.open(next); },
        [&] { return workspace.stack()->input == next && explorer.isUpToDate(); });
    watch(
        "Starting a race", [&] { emit workspace.viewRequested(View::Compare); },
        [&] { return model.controller<Racer>().report().comparison.isComplete(); });
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "bench_explore: {}\n", error.what());
    return 1;
}
