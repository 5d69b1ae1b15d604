// Times Explore with real widgets and input events. It needs a display whose OpenGL runs on the
// GPU. docs/performance.md has the results.
//
//     bench_explore [cpu]

#include "app/compare/racer.h"
#include "app/explore/explorer.h"
#include "app/machine/qt_application.h"
#include "gpu/expression/presets.h"
#include "gpu/recipe/flags.h"
#include "tests/bench/window_bench.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/histogram_slider.h"
#include "ui/widgets/theme.h"

#include <QApplication>
#include <QComboBox>
#include <QMouseEvent>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTemporaryDir>

using namespace slicewise;
using namespace slicewise::bench;

namespace {

constexpr const char* input = "sample:noise:2048x2048x200:uint16";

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

// At a rate that no display reaches, and with every frame shown.
void measurePlaying(Explorer& explorer, ImageView& pane)
{
    constexpr double seconds = 4;
    int pictures = 0;
    const QObject counter;
    QObject::connect(&pane, &ImageView::newFrameDrawn, &counter, [&pictures] { ++pictures; });
    explorer.edit([](ViewState& view) { view.framesPerSecond = 1000; });
    const StallWatch stalls;
    explorer.player().setPlaying(true);
    waitUntil([start = Clock::now()] { return secondsSince(start) > seconds; });
    explorer.player().setPlaying(false);
    fmt::print("Playing: {:.0f} frames a second, longest stall {:.1f} ms\n", pictures / seconds,
               stalls.milliseconds());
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
    measurePlaying(explorer, pane);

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
    Input calibrated(input);
    calibrated.voxel = parseVoxelSize("0.2,0.2,1um");
    workspace.open(calibrated);
    waitUntil([&] { return workspace.stack()->input == calibrated && explorer.isUpToDate(); });
    measure("Scrubbing with scale bars", explorer, pane, scrub);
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
