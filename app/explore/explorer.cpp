#include "app/explore/explorer.h"

#include "app/explore/first_view.h"
#include "app/explore/held_contrast.h"
#include "gpu/recipe/plan.h"
#include "gpu/recipe/steps_text.h"

#include <QPointer>

#include <utility>

namespace slicewise {
namespace {

template <class Triple>
auto& along(StackAxis axis, Triple& triple)
{
    return axis == StackAxis::Channel ? triple.c : axis == StackAxis::Slice ? triple.z : triple.t;
}

StackAxis firstAxisOf(const Axes& axes)
{
    return axes.z > 1 ? StackAxis::Slice : axes.t > 1 ? StackAxis::Frame : StackAxis::Channel;
}

} // namespace

std::unique_ptr<ViewController> makeExploreController(const ViewServices& services)
{
    return std::make_unique<Explorer>(services);
}

Explorer::Explorer(const ViewServices& services) : ViewController(services)
{
    for (SidePanes& side : m_panes)
        side = {&worker().addPane(), &worker().addPane(), &worker().addPane()};
    m_request.recipe = workspace().recipe();
    connect(&workspace(), &Workspace::adopted, this, &Explorer::adopt);
    connect(&workspace(), &Workspace::recipeChanged, this, &Explorer::followRecipe);
    connect(&workspace(), &Workspace::selectedStepChanged, this, &Explorer::followRecipe);
    connect(&workspace(), &Workspace::shownLevelChanged, this, [this](int level) {
        if (level != view().level)
            edit([level](ViewState& view) { view.level = level; });
    });
    // The Volume view also lists the colours of an RGB pixel, which are no channels here.
    connect(&workspace(), &Workspace::channelsHidden, this, [this](const std::set<int>& channels) {
        if (!canComposite(stack()))
            return;
        edit([&](ViewState& view) {
            view.isComposite = true;
            view.hiddenChannels = channels;
        });
    });
    connect(&workspace(), &Workspace::channelColoured, this,
            [this](int channel, std::uint32_t colour) {
                if (canComposite(stack()))
                    edit([&](ViewState& view) { view.channelColours[channel] = colour; });
            });
    connect(&worker(), &Worker::deviceLost, this, [this] { m_player.setPlaying(false); });
    connect(&worker(), &Worker::switchedToCpu, this, [this] {
        if (m_stack)
            startJob();
    });

    m_figuresDue.setSingleShot(true);
    m_figuresDue.setInterval(60);
    connect(&m_figuresDue, &QTimer::timeout, this, &Explorer::figuresChanged);
    for (const auto signal : {&Explorer::changed, &Explorer::reported}) {
        connect(this, signal, this, [this] {
            if (!m_figuresDue.isActive())
                m_figuresDue.start();
        });
    }
}

void Explorer::adopt(const Opened& found)
{
    // A file that is too small for the place does not move it, as long as the user does not.
    if (view().plane != m_planeOnArrival)
        m_placeInFolder = stack().axes.positionOf(view().plane);
    const StackInfo& before = stack();
    const auto last = std::exchange(m_stack, found.stack);
    m_tintsOfFile.clear();
    if (found.isUpdate)
        return startJob();
    m_player.setPlaying(false);
    const StackInfo& info = stack();
    const auto* saved = found.parts.find<ViewState>();
    const std::vector<DrawnRegion> regionsBefore = view().regions;
    m_request.view = saved               ? *saved
                     : found.isNeighbour ? forNeighbour(view(), m_placeInFolder, before, *m_stack)
                                         : forNewStack(view(), *m_stack);
    m_request.view.plane = std::clamp(m_request.view.plane, 0, info.planes - 1);
    m_planeOnArrival = found.isNeighbour ? view().plane : -1;
    if (!found.isNeighbour || along(m_activeAxis, info.axes) == 1)
        m_activeAxis = firstAxisOf(info.axes);
    changeRegions(found, last.get(), regionsBefore);
    m_report = {};
    m_firstRequest = ++m_request.number;
    m_request.recipe = workspace().recipeUpToSelection();
    followProjection();
    if (!saved && !found.isNeighbour)
        shareWindow(m_request.view, m_request.recipe);
    measureResult();
    workspace().setShownLevel(view().level);
    if (saved)
        m_savedLimits = takeSteadyLimits(m_request.view);
    m_savedPin = std::exchange(m_request.view.pinned, std::nullopt);
    m_mailbox.reset();
    attachSavedPin();
    m_sight = guessedSightOf(view(), info.shape);
    m_excerpt = {};
    followSight();
    startJob();
    emit changed();
}

// A neighbour gets the last stack's regions, unless it has had its own.
void Explorer::changeRegions(const Opened& found, const OpenStack* last,
                             const std::vector<DrawnRegion>& before)
{
    const auto* saved = found.parts.find<ViewState>();
    if (last && homeOf(*last) != homeOf(*m_stack)) {
        m_regions.setAside(*last, before);
        if (!saved)
            m_request.view.regions = m_regions.takeBack(
                homeOf(*m_stack), found.isNeighbour ? before : std::vector<DrawnRegion>());
    }
    if (!before.empty())
        m_regions.noteChange(before);
    if (!before.empty() && view().regions.empty())
        emit regionsCleared();
    if (saved)
        m_regions.noteSaved(saved->regions);
}

void Explorer::addParts(ViewParts& parts) const
{
    parts.add(withSteadyLimits(*this));
}

// A pinned recipe from a workspace must get its files too, and its kernels the user's consent.
void Explorer::attachSavedPin()
{
    if (!m_savedPin)
        return;
    workspace().attachFiles(
        *m_savedPin, [this, alive = QPointer(this), wanted = *m_savedPin](const Recipe& attached) {
            if (!alive || m_savedPin != wanted)
                return;
            m_request.view.pinned = attached;
            if (m_mailbox) {
                post();
                emit changed();
            }
        });
}

void Explorer::followRecipe()
{
    const Recipe before = std::exchange(m_request.recipe, workspace().recipeUpToSelection());
    Look& look = m_request.view.looks[static_cast<int>(Role::Result)];
    // Limits that were held for other kinds of values would show nothing.
    if (look.contrast == Contrast::Held && kindOfValues(before) != kindOfValues(m_request.recipe))
        look = {Contrast::Steady, {}, look.gamma, look.colourMap};
    if (!before.reduces() || before.folding() != m_request.recipe.folding())
        followProjection();
    if (!before.hasSteps())
        shareWindow(m_request.view, m_request.recipe);
    measureResult();
    post();
    emit changed();
    if (view().pinned && !unallowedKernelsOf(*view().pinned).empty()) {
        m_savedPin = view().pinned;
        attachSavedPin();
    }
}

// Moving along an axis that the recipe folds would leave the result as it is.
void Explorer::followProjection()
{
    if (!m_request.recipe.reduces())
        return;
    const Along folded = m_request.recipe.folding().along;
    if (folded == Along::Z && stack().axes.t > 1)
        m_activeAxis = StackAxis::Frame;
    else if (folded == Along::T && stack().axes.z > 1)
        m_activeAxis = StackAxis::Slice;
}

void Explorer::setVisibleView(std::optional<View> view)
{
    if (view && view != View::Explore)
        m_player.setPlaying(false);
    *m_isVisible = view == View::Explore;
    worker().wake();
}

void Explorer::setPointer(std::optional<Point> pointer)
{
    if (std::exchange(m_request.pointer, pointer) != pointer)
        post();
}

void Explorer::setInView(int side, const Region& region, bool wantsValues)
{
    const auto fields = [](const Region& r) {
        return std::tuple(r.left, r.top, r.width, r.height);
    };
    if (fields(m_request.inView[side]) == fields(region)
        && m_request.wantsValues[side] == wantsValues)
        return;
    m_request.inView[side] = region;
    m_request.wantsValues[side] = wantsValues;
    post();
}

void Explorer::setPaneSide(int pixels)
{
    if (std::exchange(m_request.paneSide, pixels) != pixels)
        post();
}

void Explorer::setSight(const Sight& sight)
{
    m_sight = sight;
    if (m_stack && followSight()) {
        ++m_request.number;
        startJob();
    }
}

// Returns true if another excerpt is needed. The sections must go through the one that is read.
bool Explorer::followSight()
{
    if (m_excerpt.box.width > 0 && !hasLargePlanes(stack()))
        return false;
    const Excerpt last = m_excerpt;
    m_excerpt =
        excerptFor(*m_stack, {view().pinned.value_or(Recipe()), m_request.recipe}, m_sight, last);
    if (!m_excerpt.holds(view().crosshair)) {
        const Region middle = m_excerpt.inSource({0.5, 0.5});
        m_request.view.crosshair = {middle.left, middle.top};
    }
    return !m_excerpt.isSameAs(last);
}

void Explorer::setFraming(double zoom, Point centre)
{
    m_request.view.zoom = zoom;
    m_request.view.centre = centre;
}

void Explorer::setPinned(bool isPinned)
{
    m_savedPin.reset();
    edit([&](ViewState& view) {
        view.pinned = isPinned ? std::optional(m_request.recipe) : std::nullopt;
        view.showsDifference = false;
        view.looks[static_cast<int>(Role::Pinned)] = view.looks[static_cast<int>(Role::Result)];
    });
}

void Explorer::moveTo(StackAxis axis, int place)
{
    if (axis != StackAxis::Channel && lengthOf(axis) > 1)
        m_activeAxis = axis;
    Position position = stack().axes.positionOf(view().plane);
    const double exact = (std::clamp(place, 0, lengthOf(axis) - 1) + 0.5)
                         * along(axis, stack().axes) / lengthOf(axis);
    along(axis, position) = static_cast<int>(exact);
    const int plane = stack().axes.planeAt(position);
    const double within = axis == StackAxis::Slice ? exact - position.z : view().withinSlice;
    if (plane == view().plane && within == view().withinSlice)
        return;
    edit([&](ViewState& view) {
        view.plane = plane;
        view.withinSlice = within;
    });
}

int Explorer::placeOn(StackAxis axis) const
{
    if (axis == StackAxis::Slice && m_depthOfResult > stack().axes.z)
        return sliceAtDepth(depthShareOf(view(), stack()), m_depthOfResult);
    const Position position = stack().axes.positionOf(view().plane);
    return along(axis, position);
}

int Explorer::lengthOf(StackAxis axis) const
{
    return std::max(along(axis, stack().axes), axis == StackAxis::Slice ? m_depthOfResult : 1);
}

// The worker says what is wrong with a recipe that does not fit.
void Explorer::measureResult()
{
    const Recipe& recipe = m_request.recipe;
    m_depthOfResult = 1;
    m_resultKeepsSides = false;
    try {
        if (m_stack && (recipe.readsAlongZ() || stack().metadata.affine)) {
            const Geometry result =
                plan(m_stack->fitted(recipe), Geometry{stack().shape, stack().axes}).geometry;
            m_depthOfResult = recipe.readsAlongZ() ? result.axes.z : 1;
            m_resultKeepsSides = keepsSides(result);
        }
    } catch (const UsageError&) {
    }
    if (m_depthOfResult <= stack().axes.z)
        m_request.view.withinSlice = ViewState().withinSlice;
}

const StackInfo& Explorer::stack() const
{
    static const StackInfo none{"", {1, 1}, 1};
    return m_stack ? m_stack->source->info() : none;
}

std::string Explorer::patientSidesOf(int side) const
{
    const auto& affine = stack().metadata.affine;
    return affine && (side == leftSide ? !view().pinned : m_resultKeepsSides) ? facingOf(*affine)
                                                                              : "";
}

unsigned Explorer::tintOf(int channel) const
{
    if (const auto chosen = view().channelColours.find(channel);
        chosen != view().channelColours.end())
        return chosen->second;
    const auto [own, isNew] = m_tintsOfFile.try_emplace(channel);
    if (isNew)
        own->second = stack().metadata.tintOf(channel, stack().axes.c);
    return own->second;
}

void Explorer::post()
{
    if (!m_stack)
        return;
    ++m_request.number;
    // One damaged slice or bad recipe must not hide the others.
    const auto workOf = [](const ExploreRequest& r) {
        return std::tie(r.recipe, r.view.plane, r.view.pinned, r.view.isComposite,
                        r.view.showsSections);
    };
    if (followSight() || (m_failed && workOf(*m_failed) != workOf(m_request)))
        return startJob();
    {
        const std::scoped_lock lock(m_mailbox->mutex);
        m_mailbox->request = m_request;
    }
    worker().wake();
}

void Explorer::startJob()
{
    m_generation.advance();
    m_failed.reset();
    m_mailbox = std::make_shared<Mailbox>();
    m_mailbox->request = m_request;
    const auto taken = std::make_shared<ExploreRequest>(m_request); // The worker's own copy.
    const auto deliver = m_generation.guard([this](const ExploreReport& report) {
        m_report = report;
        emit reported();
        if (m_report.isComplete)
            emit completed();
    });
    const auto newestRequest = [mailbox = m_mailbox, taken, stack = m_stack, excerpt = m_excerpt] {
        const std::scoped_lock lock(mailbox->mutex);
        ExploreRequest request = *taken = mailbox->request;
        if (excerpt.isCrop) {
            request.recipe = excerpt.adapted(request.recipe, *stack);
            if (auto& pinned = request.view.pinned)
                pinned = excerpt.adapted(*pinned, *stack);
        }
        return request;
    };
    const ExploreSetup setup{openExcerpt(m_stack, m_excerpt),
                             m_excerpt,
                             m_panes,
                             m_paneMutex,
                             m_firstRequest,
                             m_isVisible,
                             std::exchange(m_savedLimits, {}),
                             newestRequest,
                             deliver};
    const auto fail =
        m_generation.guard([this](const Failure& failure, const ExploreRequest& request) {
            m_failed = request;
            m_player.setPlaying(false);
            emit failed(failure);
            post(); // The request may have changed since.
        });
    emit restarted();
    m_slot.start({[setup](Workbench& bench) { return makeExploreJob(bench, setup); },
                  [fail, taken](const std::exception& error) { fail(Failure(error), *taken); }});
}

} // namespace slicewise
