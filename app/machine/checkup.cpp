#include "app/machine/checkup.h"

#include "app/machine/display_probe.h"
#include "app/machine/qt_application.h"
#include "app/worker/display_path.h"
#include "app/worker/gl_context.h"
#include "gpu/core/error.h"
#include "gpu/engine/pipeline.h"
#include "gpu/recipe/flags.h"

#include <QGuiApplication>
#include <QOffscreenSurface>

namespace slicewise {
namespace {

class FirstPixel final : public HostSink {
public:
    float value = 0;

private:
    void consume(const Plane& plane) override { value = plane.row<float>(0)[0]; }
};

Finding checkKernel(Device& device)
{
    const std::string name = device.capabilities().name;
    // On a ramp that rises by 3 to the right and by 4 downwards, Sobel gives 8 times 5.
    const HostStack ramp({3, 3, 1, PixelType::UInt8}, 1);
    for (int i = 0; i < 9; ++i)
        ramp[0].row<std::uint8_t>(i / 3)[i % 3] =
            static_cast<std::uint8_t>(3 * (i % 3) + 4 * (i / 3));
    try {
        FirstPixel result;
        Pipeline pipeline(device, parseRecipe("--edges magnitude --border valid"), {});
        pipeline.push(ramp.batch(), result);
        pipeline.drain();
        if (std::abs(result.value - 40) < 1e-4)
            return {"kernel", Outcome::Passed,
                    "A Sobel kernel ran on " + name + ", and was right."};
        return {"kernel", Outcome::Failed,
                "A Sobel kernel ran on " + name + ", and was wrong. Please report this."};
    } catch (const Error& error) {
        return {"kernel", Outcome::Failed, error.what()};
    }
}

// "opengl" and "interop".
std::array<Finding, 2> checkDisplay(Device* device)
{
    const DisplayProbe display;
    const std::string& missing = display.missingPlugins();
    if (const std::string& problem = display.problem(); !problem.empty()) {
        return {{{"opengl", missing.empty() ? Outcome::Skipped : Outcome::Failed, problem},
                 {"interop", Outcome::Skipped, missing.empty() ? problem : "It needs OpenGL."}}};
    }

    const auto application = makeApplication<QGuiApplication>();
    const auto surface = makeSurface();
    try {
        const GlContext context(*surface);
        checkRoundTrip(*openDevice(Backend::Cpu).device, makeHostWriter);
        const Finding openGl{"opengl", Outcome::Passed,
                             "OpenGL runs on " + context.renderer() + ", through "
                                 + QGuiApplication::platformName().toStdString() + "."
                                 + (missing.empty() ? "" : " " + missing)};
        if (!device || device->capabilities().place != Place::Device)
            return {{openGl, {"interop", Outcome::Skipped, "CUDA is not in use."}}};
        const DisplayPath path = chooseDisplayPath(*device, context.renderer());
        if (path.isShared)
            return {
                {openGl, {"interop", Outcome::Passed, "CUDA wrote a texture and OpenGL read it."}}};
        return {{openGl,
                 {"interop", Outcome::Failed,
                  path.detail + " Until then, pictures go through the host."}}};
    } catch (const Error& error) {
        return {{{"opengl", Outcome::Failed, error.what()},
                 {"interop", Outcome::Skipped, "It needs OpenGL."}}};
    }
}

} // namespace

Checkup checkMachine(DeviceChoice choice)
{
    Checkup checkup{"cuda", false, {}};
    if (choice.backend == Backend::Cpu) {
        for (const char* name : {"driver", "runtime", "architecture"})
            checkup.findings.push_back({name, Outcome::Skipped, "The CPU back end was asked for."});
    } else {
        checkup.findings = diagnoseCuda(choice.card);
    }

    std::unique_ptr<Device> device;
    try {
        device = openDevice(choice).device;
        checkup.backend = device->capabilities().backend;
        checkup.findings.push_back(checkKernel(*device));
    } catch (const DeviceError& error) {
        checkup.findings.push_back({"kernel", Outcome::Failed, error.what()});
    }
    const bool computes = checkup.findings.back().outcome == Outcome::Passed;

    const auto [openGl, interop] = checkDisplay(device.get());
    checkup.findings.insert(checkup.findings.end(), {openGl, interop});
    checkup.findings.push_back(checkup.backend == "cuda"
                                   ? diagnoseCompiler()
                                   : Finding{"nvrtc", Outcome::Skipped, "CUDA is not in use."});
    checkup.isOk = computes && openGl.outcome != Outcome::Failed;
    return checkup;
}

} // namespace slicewise
