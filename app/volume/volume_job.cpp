#include "app/volume/volume_job.h"

#include "app/stream/recipe_preparer.h"
#include "app/volume/shown_volume.h"
#include "app/volume/volume_painter.h"

#include <utility>

namespace slicewise {
namespace {

class VolumeJob final : public Job {
public:
    VolumeJob(Workbench& bench, VolumeSetup setup)
        : m_setup(std::move(setup)),
          m_presenter(bench.presenterOf(*m_setup.pane)),
          m_meter(bench.device),
          m_preparer(m_meter, *m_setup.stack),
          m_volume(m_meter, *m_setup.stack),
          m_painter(m_meter)
    {
        m_presenter.forgetSizes();
    }

    Progress advance() override
    {
        const VolumeRequest request = m_setup.newestRequest();
        if (request.width == 0)
            return Progress::Idle;
        const Recipe* const recipe = m_preparer.advance(request.recipe);
        std::optional<Plane> picture;
        m_bill.time([&] { picture = work(request, recipe); });
        if (picture) {
            m_presenter.setCaption({.request = m_painted});
            m_presenter.take({*picture}, m_painter.queue());
            m_report.cost = m_bill.close(m_presenter.lastSeconds());
        }

        const bool isComplete = recipe && m_volume.isDone() && !m_volume.isBehind()
                                && !m_hasNewVoxels && !m_painter.isCoarse();
        const auto reading = !recipe             ? std::optional(m_preparer.progress().value_or(0))
                             : m_volume.isDone() ? std::nullopt
                                                 : std::optional(m_volume.share());
        if (picture || isComplete != m_report.isComplete
            || (reading && isPictureDue(m_reportedAt))) {
            m_report.request = request.number;
            m_report.reading = reading;
            m_report.isComplete = isComplete;
            m_reportedAt = Clock::now();
            m_setup.reported(m_report);
        }
        return isComplete ? Progress::Idle : Progress::Working;
    }

private:
    // A volume that comes quickly is shown only when it is whole.
    static bool isPictureDue(Clock::time_point since)
    {
        return Clock::now() > since + std::chrono::milliseconds(200);
    }

    std::optional<Plane> work(const VolumeRequest& request, const Recipe* recipe)
    {
        const bool wasDone = m_volume.isDone();
        if (recipe)
            m_volume.follow(*recipe, request.state);
        else if (!m_report.layout)
            return std::nullopt;
        if (!m_volume.isDone()) {
            m_shownAt = wasDone ? Clock::now() : m_shownAt;
            m_hasNewVoxels = true;
            m_volume.advance();
        }
        const bool resetsContrast =
            std::exchange(m_contrastResets, request.contrastResets) != request.contrastResets;
        const bool showsVoxels = m_hasNewVoxels && (m_volume.isDone() || isPictureDue(m_shownAt));
        if (showsVoxels || resetsContrast) {
            m_volume.measure(resetsContrast);
            m_hasNewVoxels = !m_volume.isDone();
            m_shownAt = Clock::now();
        }
        // While new voxels are on their way, only what moves the picture is worth one.
        const bool waitsForVoxels = m_hasNewVoxels && request.state.camera == m_camera;
        if (showsVoxels || (m_painted != request.number && !waitsForVoxels))
            return paint(request);
        return m_volume.isDone() && m_painter.isCoarse() ? m_painter.refine() : std::nullopt;
    }

    Plane paint(const VolumeRequest& request)
    {
        m_painted = request.number;
        m_camera = request.state.camera;
        m_report.layout = m_volume.layout();
        m_report.channels = m_volume.channels();
        if (m_volume.isDone())
            m_report.frame = m_volume.frame();
        return m_painter.paint(m_volume.sceneFor(request.state), request.width, request.height);
    }

    VolumeSetup m_setup;
    Presenter& m_presenter;
    Meter m_meter;
    FrameBill m_bill{m_meter};
    RecipePreparer m_preparer;
    ShownVolume m_volume;
    VolumePainter m_painter;
    VolumeReport m_report;
    long m_painted = -1; // The request that the last picture was for.
    Camera m_camera;
    long m_contrastResets = 0;
    bool m_hasNewVoxels = false;
    Clock::time_point m_shownAt;
    Clock::time_point m_reportedAt;
};

} // namespace

std::unique_ptr<Job> makeVolumeJob(Workbench& bench, VolumeSetup setup)
{
    return std::make_unique<VolumeJob>(bench, std::move(setup));
}

} // namespace slicewise
