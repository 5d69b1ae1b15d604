#include "app/volume/volume_controller.h"

#include "app/volume/patient_cameras.h"
#include "gpu/recipe/locality.h"
#include "gpu/recipe/steps_text.h"

#include <utility>

namespace slicewise {

std::unique_ptr<ViewController> makeVolumeController(const ViewServices& services)
{
    return std::make_unique<VolumeController>(services);
}

VolumeController::VolumeController(const ViewServices& services) : ViewController(services)
{
    connect(&workspace(), &Workspace::adopted, this, &VolumeController::adopt);
    connect(&workspace(), &Workspace::selectedStepChanged, this, &VolumeController::followRecipe);
    connect(&workspace(), &Workspace::recipeChanged, this, &VolumeController::followRecipe);
    connect(&workspace(), &Workspace::shownLevelChanged, this, &VolumeController::post);
    connect(&workspace(), &Workspace::channelsHidden, this, &VolumeController::hideChannels);
    connect(&workspace(), &Workspace::channelColoured, this,
            [this](int channel, std::uint32_t colour) {
                edit([&](VolumeState& state) { state.channels[channel].colour = colour; });
            });
    connect(&worker(), &Worker::deviceLost, this, [this] { setPlaying(false); });
    connect(&worker(), &Worker::switchedToCpu, this, &VolumeController::startJob);

    m_player.setTimerType(Qt::PreciseTimer);
    m_player.setInterval(4);
    connect(&m_player, &QTimer::timeout, this, &VolumeController::play);
    m_figuresDue.setSingleShot(true);
    m_figuresDue.setInterval(60);
    connect(&m_figuresDue, &QTimer::timeout, this, &VolumeController::figuresChanged);
    for (const auto signal : {&VolumeController::changed, &VolumeController::reported}) {
        connect(this, signal, this, [this] {
            if (!m_figuresDue.isActive())
                m_figuresDue.start();
        });
    }
}

// A new stack keeps the way of drawing, and nothing that belongs to the last one.
void VolumeController::adopt(const Opened& found)
{
    const StackInfo& info = found.stack->source->info();
    const bool keepsState = found.isNeighbour && m_stack
                            && m_stack->source->info().shape.type == info.shape.type
                            && m_stack->source->info().axes.c == info.axes.c;
    m_stack = found.stack;
    if (found.isUpdate)
        return startJob();
    m_player.stop();
    const VolumeState old = state();
    const auto* saved = keepsState ? &old : found.parts.find<VolumeState>();
    m_request.state = saved ? *saved
                            : VolumeState{.mode = old.mode,
                                          .showsSource = old.showsSource,
                                          .framesPerSecond = old.framesPerSecond,
                                          .showsBox = old.showsBox,
                                          .showsScaleBar = old.showsScaleBar};
    const std::string sides = info.metadata.affine ? facingOf(*info.metadata.affine) : "";
    const Camera first = cameraFromCorner(sides);
    if (const bool isTurned = std::exchange(m_patientSides, sides) != sides;
        !saved || (keepsState && isTurned))
        m_request.state.camera = first;
    m_request.state.camera.isLeftHanded = first.isLeftHanded;
    if (keepsState)
        m_request.state.frame = std::min(old.frame, info.axes.t - 1);
    for (int i = 0; !saved && info.shape.samples == 1 && i < info.axes.c; ++i) {
        if (const unsigned tint = info.metadata.tintOf(i, info.axes.c);
            tint != state().colourOf(i, info.axes.c, 1))
            m_request.state.channels[i].colour = tint;
    }
    m_kindOfValues = kindOfValues(workspace().recipeUpToSelection());
    m_report = {};
    m_mailbox.reset();
    post();
    startJob();
}

// Limits that were set for other kinds of values would show nothing.
void VolumeController::followRecipe()
{
    const std::string kind = kindOfValues(workspace().recipeUpToSelection());
    if (std::exchange(m_kindOfValues, kind) != kind) {
        for (auto& [index, channel] : m_request.state.channels)
            channel.ofResult = {{}, {}, channel.ofResult.opacity};
    }
    post();
}

void VolumeController::setVisibleView(std::optional<View> view)
{
    if (std::exchange(m_isVisible, view == View::Volume) == (view == View::Volume))
        return;
    setPlaying(false);
    startJob();
}

void VolumeController::setPaneSize(int width, int height)
{
    if (width == m_request.width && height == m_request.height)
        return;
    m_request.width = width;
    m_request.height = height;
    post();
}

void VolumeController::resetContrast()
{
    for (auto& [index, channel] : m_request.state.channels) {
        VolumeLook& look = m_request.state.lookToEdit(index);
        look = {{}, {}, look.opacity};
    }
    ++m_request.contrastResets;
    post();
}

void VolumeController::hideChannels(const std::set<int>& hidden)
{
    for (const int channel : hidden)
        m_request.state.channels.try_emplace(channel);
    for (auto& [index, channel] : m_request.state.channels)
        channel.isShown = !hidden.contains(index);
    post();
}

void VolumeController::setPlaying(bool isWanted)
{
    if (isWanted && frames() > 1)
        m_player.start();
    else
        m_player.stop();
    emit changed();
}

// No frame is left out, so a slow file plays slowly.
void VolumeController::play()
{
    const int frame = std::min(state().frame, frames() - 1);
    if (m_report.frame != frame || Clock::now() < m_nextFrame)
        return;
    const auto interval =
        std::chrono::duration_cast<Clock::duration>(Seconds(1 / state().framesPerSecond));
    m_nextFrame = std::max(m_nextFrame + interval, Clock::now() + interval / 2);
    edit([&](VolumeState& state) { state.frame = (frame + 1) % frames(); });
}

const Camera& VolumeController::cameraOf(long request) const
{
    const auto found = m_cameras.lower_bound(request);
    return found == m_cameras.end() ? state().camera : found->second;
}

void VolumeController::post()
{
    constexpr std::size_t mostCameras = 256;
    m_request.recipe = state().showsSource
                           ? Recipe()
                           : atLevel(workspace().recipeUpToSelection(), workspace().shownLevel());
    m_cameras[++m_request.number] = state().camera;
    if (m_cameras.size() > mostCameras)
        m_cameras.erase(m_cameras.begin());
    emit changed();
    // One damaged frame or bad recipe must not hide the others.
    if (const int level = levelForRecipe();
        std::exchange(m_level, level) != level
        || (m_failed
            && (m_failed->recipe != m_request.recipe || m_failed->state.frame != state().frame)))
        return startJob();
    if (!m_mailbox)
        return;
    {
        const std::scoped_lock lock(m_mailbox->mutex);
        m_mailbox->request = m_request;
    }
    worker().wake();
}

// A result is made from the finest planes, unless those are too large to be read whole.
int VolumeController::levelForRecipe() const
{
    const Recipe& recipe = m_request.recipe;
    if (!m_stack || volumeBytesOf(m_stack->source->info()) <= largeVolumeBytes
        || (recipe.hasSteps()
            && (!hasLargePlanes(m_stack->source->info()) || firstStepTiedToSize(recipe))))
        return 0;
    int level = 0;
    for (const StoredLevel& coarser : m_stack->coarser) {
        if (!coarser.own)
            break;
        if (++level; volumeBytesOf(coarser.own->info()) <= largeVolumeBytes / 4)
            break;
    }
    return level;
}

void VolumeController::startJob()
{
    m_generation.advance();
    m_failed.reset();
    m_report.isComplete = false;
    if (!m_stack || !m_isVisible) {
        if (std::exchange(m_mailbox, nullptr))
            m_slot.stop();
        return;
    }
    m_mailbox = std::make_shared<Mailbox>();
    m_mailbox->request = m_request;
    const auto taken = std::make_shared<VolumeRequest>(m_request); // The worker's own copy.
    const auto shown = m_level == 0 ? m_stack
                                    : std::make_shared<const OpenStack>(
                                        m_stack->input.name(), m_stack->coarser[m_level - 1].own);
    const VolumeSetup setup{shown, &m_pane,
                            [mailbox = m_mailbox, taken] {
                                const std::scoped_lock lock(mailbox->mutex);
                                return *taken = mailbox->request;
                            },
                            m_generation.guard([this](const VolumeReport& report) {
                                m_report = report;
                                emit reported();
                                if (isUpToDate())
                                    emit completed();
                            })};
    const auto fail =
        m_generation.guard([this](const Failure& failure, const VolumeRequest& request) {
            m_failed = request;
            m_player.stop();
            emit failed(failure);
            post(); // The request may have changed since.
        });
    emit restarted();
    m_slot.start({[setup](Workbench& bench) { return makeVolumeJob(bench, setup); },
                  [fail, taken](const std::exception& error) { fail(Failure(error), *taken); }});
}

} // namespace slicewise
