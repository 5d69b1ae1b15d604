#include "app/explore/explore_side.h"

#include "app/explore/probe.h"

#include <utility>

namespace slicewise {
namespace {

// The readers, in the order in which their planes are read. The shown planes come first.
enum Reader { ForProjection = 1, ForSections = 3, ForLevels = 5 };

int percentOf(std::optional<double> share)
{
    return share ? static_cast<int>(100 * *share) : -1;
}

} // namespace

ExploreSide::ExploreSide(int side, Device& device, Workbench& bench, const SidePanes& panes,
                         DevicePlanes& supply, Analyst& analyst, const OpenStack& stack,
                         Excerpt excerpt)
    : m_side(side),
      m_device(device),
      m_presenter(bench.presenterOf(*panes.slice)),
      m_xzPresenter(bench.presenterOf(*panes.xz)),
      m_yzPresenter(bench.presenterOf(*panes.yz)),
      m_supply(supply),
      m_analyst(analyst),
      m_source(stack.source),
      m_excerpt(std::move(excerpt)),
      m_queue(device.queue()),
      m_preparer(device, stack),
      m_layer(device, m_source),
      m_forSections(device, m_source),
      m_forLevels(device, m_source),
      m_projection(supply, ForProjection + side, m_source),
      m_stackLevels(supply, ForLevels + side, m_source->info().axes)
{
    for (Presenter* presenter : {&m_presenter, &m_xzPresenter, &m_yzPresenter})
        presenter->forgetSizes();
}

bool ExploreSide::setRecipe(const Recipe& wanted)
{
    const Recipe* ready = m_preparer.advance(wanted);
    m_isReady = ready != nullptr;
    if (ready) {
        m_forSections.setRecipe(*ready);
        m_forLevels.setRecipe(*ready);
        if (m_layer.setRecipe(*ready)) {
            m_isStale = true;
            m_isFirstRecipe = !m_picture;
            m_steadyLimits.clear();
            if (m_picture)
                m_savedLimits.clear();
            m_projection.stop();
            m_sliceScan.reset();
            m_report.depth = 0;
        }
    }
    return percentOf(std::exchange(m_report.prepass, m_preparer.progress()))
           != percentOf(m_preparer.progress());
}

bool ExploreSide::needs(const std::vector<int>& planes) const
{
    return m_isReady && !m_layer.recipe().reduces() && !m_layer.recipe().volumes
           && (m_isStale || planes != m_planes);
}

void ExploreSide::compute(const DevicePlanes::Found& found)
{
    if (needs(found.indices))
        adopt(m_layer.compute(found.planes, found.indices), found.indices);
}

bool ExploreSide::projects() const
{
    return m_isReady && m_layer.recipe().reduces() && !m_layer.recipe().volumes;
}

void ExploreSide::project(const std::vector<int>& planes)
{
    if (!projects())
        return;
    if (const auto total = m_projection.advance(m_layer, planes))
        adopt(*total, planes);
}

bool ExploreSide::needsSlice(const std::vector<int>& planes, const ViewState& view) const
{
    if (!m_isReady || !m_layer.recipe().volumes)
        return false;
    if (!m_sliceScan || !m_sliceScan->isDone())
        return true;
    // What the recipe has folded or thinned out may give the same picture at another place.
    const Axes& axes = m_source->info().axes;
    const Recipe& recipe = m_layer.recipe();
    const Position shown = axes.positionOf(m_planes[0]);
    const Position wanted = axes.positionOf(planes[0]);
    const int slice = sliceAtDepth(depthShareOf(view, m_source->info()), m_report.depth);
    return planes.size() != m_planes.size() || wanted.c != shown.c || slice != m_report.slice
           || (wanted.t != shown.t && (!recipe.reduces() || recipe.folding().along == Along::Z));
}

// A slice that is under way is finished first, so that a slow file still shows pictures in a scrub.
void ExploreSide::computeSlice(const std::vector<int>& planes, const ViewState& view)
{
    if (!m_sliceScan || m_sliceScan->isDone()) {
        m_scanned = planes;
        m_sliceScan.emplace(m_supply, ForProjection + m_side, m_layer,
                            PlaneColumn{planes[0], 1, 1, static_cast<int>(planes.size())},
                            depthShareOf(view, m_source->info()));
    }
    std::optional<Plane> made;
    m_sliceScan->advance([&](int /*place*/, const Plane& result) { made = result; });
    if (!made)
        return;
    adopt(*made, m_scanned);
    m_report.reduced = m_sliceScan->planesRead();
    m_report.slice = m_sliceScan->slices().begin;
    m_report.depth = m_sliceScan->depth();
}

bool ExploreSide::lags(const std::vector<int>& planes, const ViewState& view) const
{
    return needs(planes) || needsSlice(planes, view) || (projects() && m_projection.lacksPicture());
}

bool ExploreSide::isCatchingUp(const std::vector<int>& planes, const ViewState& view) const
{
    return needsSlice(planes, view) || (projects() && m_projection.isCatchingUp());
}

void ExploreSide::adopt(const Plane& picture, const std::vector<int>& planes)
{
    m_picture = picture;
    m_planes = planes;
    m_isStale = false;
    m_isNew = true;
    m_report.reduced = m_projection.done();
    m_caption.slice = planes[0];
    const Region extent = extentOf(m_layer.recipe(), m_source->shape(planes[0]));
    m_caption.extent = m_excerpt.inSource(extent);
    m_caption.coarseness = m_excerpt.coarseness;
    // A crop's result counts its pixels from its own corner.
    const PixelBox& box = m_excerpt.box;
    const bool countsFromBox = m_excerpt.isCrop && !m_layer.recipe().steps.empty();
    m_report.corner = countsFromBox
                          ? Point{0, 0}
                          : Point{box.left * (picture.shape.width / extent.width / box.width),
                                  box.top * (picture.shape.height / extent.height / box.height)};
    m_caption.channel = planes[0] % m_source->info().axes.c;
    m_caption.isComposite = planes.size() > 1;
}

bool ExploreSide::show(const ExploreRequest& request, const std::optional<Plane>& difference,
                       bool isDifferenceNew)
{
    if (!m_picture)
        return false;
    const ViewState& view = request.view;
    const Plane& plane = difference ? *difference : *m_picture;
    const Probe probe(plane, m_caption.extent);
    const Contrast contrast = view.lookOf(m_side).contrast;
    m_stackLevels.setQuestion(m_layer.recipe(), view.clippedPercent, contrast == Contrast::Steady);
    if (m_percent != view.clippedPercent || contrast != m_shownContrast) {
        m_steadyLimits.clear();
        if (m_report.levels)
            m_savedLimits.clear();
    }
    const bool hasNewLevels = m_isNew || (difference && isDifferenceNew)
                              || m_percent != view.clippedPercent
                              || m_showedDifference != difference.has_value();
    const bool hasMoved =
        m_presenter.setInView(probe.ownPartOf(request.inView[m_side]), request.paneSide);
    const bool needsPresenting =
        hasNewLevels || hasMoved || m_hasNewLimits || m_shownContrast != contrast;
    if (!needsPresenting && m_answered == request.number)
        return false;
    m_caption.request = m_answered = request.number;
    m_showedDifference = difference.has_value();
    m_shownContrast = contrast;
    m_isNew = m_hasNewLimits = false;
    if (hasNewLevels)
        measure(plane, view.clippedPercent);
    if (needsPresenting)
        present(plane, view, difference.has_value());

    m_report.shape = plane.shape;
    m_report.atPointer = request.pointer ? probe.at(m_analyst, *request.pointer) : Patch();
    m_report.inView =
        request.wantsValues[m_side] ? probe.within(m_analyst, request.inView[m_side]) : Patch();
    m_report.profile =
        view.showsProfile ? probe.along(m_analyst, view.line) : std::vector<double>();
    return true;
}

void ExploreSide::measure(const Plane& plane, double percent)
{
    std::vector<Levels> levels;
    levels.reserve(channels());
    for (int i = 0; i < channels(); ++i)
        levels.push_back(levelsOf(m_analyst, plane,
                                  channels() > 1 ? SampleRange{i, 1} : colourSamplesOf(plane.shape),
                                  percent));
    m_report.levels = std::make_shared<const std::vector<Levels>>(std::move(levels));
    m_percent = percent;
}

bool ExploreSide::isSteady(const ViewState& view) const
{
    return view.lookOf(m_side).contrast == Contrast::Steady
           && view.roleOf(m_side) != Role::Difference;
}

// A projection is one plane, and edges that are thresholded are always 0 and 255. Steady limits
// come from a few planes if those are cheap to reach, but not while the recipe is being tuned: they
// would flicker between the slice's and the stack's.
bool ExploreSide::followsStack(const ViewState& view) const
{
    const Recipe& recipe = m_layer.recipe();
    const StackInfo& stack = m_source->info();
    constexpr double mostReadThrough = 512e6;
    const bool isInReach =
        !stack.isSerial
        || double(stack.shape.bytes()) * stack.axes.c * stack.axes.z <= mostReadThrough;
    const bool samples = isSteady(view) && (m_isFirstRecipe || !recipe.hasSteps())
                         && !recipe.volumes && m_excerpt.isWholeStack() && isInReach
                         && stack.planes > stack.axes.c;
    return (samples || view.lookOf(m_side).contrast == Contrast::Stack)
           && view.roleOf(m_side) != Role::Difference && !recipe.reduces() && !recipe.givesMask();
}

// Otherwise steady limits are those of the first finished picture that is not flat.
Range<double> ExploreSide::automaticLimitsOf(int channel, const ViewState& view)
{
    const int inStack = m_caption.channel + channel;
    if (isSteady(view) && m_savedLimits.contains(inStack))
        return m_savedLimits[inStack];
    if (const auto found = followsStack(view) ? m_stackLevels.limitsOf(inStack) : std::nullopt;
        found && (found->low < found->high || !isSteady(view)))
        return *found;
    const Range<double> own = (*m_report.levels)[channel].limits;
    if (!isSteady(view) || m_isStale)
        return own;
    if (own.low < own.high && m_projection.isDone())
        m_steadyLimits.try_emplace(inStack, own);
    return m_steadyLimits.contains(inStack) ? m_steadyLimits[inStack] : own;
}

void ExploreSide::present(const Plane& plane, const ViewState& view, bool isDifference)
{
    for (int i = 0; i < channels(); ++i) {
        const Levels& own = (*m_report.levels)[i];
        Range<double>& limits = m_caption.limits[i] = automaticLimitsOf(i, view);
        if (isDifference) { // Zero is in the middle of the colours.
            const double reach = std::max(-limits.low, limits.high);
            limits = reach > 0 ? Range<double>{-reach, reach} : Range<double>{-1, 1};
        } else if (m_layer.recipe().givesMask()) {
            limits = {0, std::max(own.tally.high, 1.0)};
        }
    }
    m_presenter.setCaption(m_caption);
    m_presenter.take({plane}, *m_queue);
}

bool ExploreSide::advanceSections(const ExploreRequest& request)
{
    if (!m_isReady)
        return false;
    if (!m_picture || !hasSections(request.view, request.recipe, m_side, m_source->info())) {
        m_sections.reset();
        return false;
    }
    const Axes& axes = m_source->info().axes;
    Position start = axes.positionOf(m_planes[0]);
    (axes.z > 1 ? start.z : start.t) = 0;
    const PlaneColumn column{axes.planeAt(start), axes.c, axes.z > 1 ? axes.z : axes.t, channels()};
    if (!m_sections
        || (m_sections->column() != column
            && (m_sections->isDone() || m_sections->column().channels != channels())))
        m_sections.emplace(m_device, m_supply, ForSections + m_side, m_forSections, column);
    m_awaitsSections = m_sections->column() != column;
    return m_sections->advance(m_caption, m_excerpt.within(request.view.crosshair), m_xzPresenter,
                               m_yzPresenter);
}

bool ExploreSide::advanceLevels(const ExploreRequest& request)
{
    if (m_isReady && m_picture && followsStack(request.view))
        m_hasNewLimits =
            m_stackLevels.advance(m_forLevels, m_analyst, m_caption.channel, channels());
    else
        m_stackLevels.pause();
    const auto before = std::exchange(m_report.searched, m_stackLevels.progress());
    return percentOf(before) != percentOf(m_report.searched);
}

bool ExploreSide::isBusy() const
{
    return !m_isReady || !m_picture || m_isStale || m_hasNewLimits || !m_projection.isDone()
           || m_stackLevels.progress() || (m_sliceScan && !m_sliceScan->isDone())
           || (m_sections && (m_awaitsSections || !m_sections->isDone()));
}

} // namespace slicewise
