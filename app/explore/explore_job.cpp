#include "app/explore/explore_job.h"

#include "app/explore/explore_side.h"
#include "app/explore/level_probe.h"

#include <QScopeGuard>

#include <utility>

namespace slicewise {
namespace {

using namespace std::chrono_literals;

class ExploreJob final : public Job {
public:
    ExploreJob(Workbench& bench, ExploreSetup setup)
        : m_setup(std::move(setup)),
          m_meter(bench.device),
          m_supply(m_meter, *m_setup.stack,
                   std::min(m_setup.stack->source->info().axes.c, mostInComposite)),
          m_analyst(m_meter),
          m_levelProbe(m_meter, m_supply, m_setup.stack->source),
          m_left(leftSide, m_meter, bench, m_setup.panes[leftSide], m_supply, m_analyst,
                 *m_setup.stack, m_setup.excerpt),
          m_right(rightSide, m_meter, bench, m_setup.panes[rightSide], m_supply, m_analyst,
                  *m_setup.stack, m_setup.excerpt)
    {
        m_right.restoreLimits(m_setup.savedLimits);
    }

    Progress advance() override
    {
        if (!*m_setup.isVisible)
            return Progress::Idle;
        if (m_refused)
            return showSourceAndFail(m_refused->request, m_refused->error);
        const ExploreRequest request = m_setup.newestRequest();
        try {
            return answer(request);
        } catch (const UsageError&) {
            m_refused = {request, std::current_exception()};
            return Progress::Working;
        }
    }

private:
    struct Refused {
        ExploreRequest request;
        std::exception_ptr error;
    };

    // A recipe that does not fit the stack must not hide the stack itself.
    Progress showSourceAndFail(const ExploreRequest& request, const std::exception_ptr& error)
    {
        const std::vector<int> planes = shownPlanes(request.view, m_setup.stack->source->info());
        if (!request.view.pinned)
            m_left.setRecipe(Recipe());
        if (m_left.needs(planes)) {
            if (const auto found = m_supply.follow(planes, 2ms))
                m_left.compute(*found);
            return Progress::Working;
        }
        // The last good result may stay only beside the plane that it was made from.
        const SidePanes& results = m_setup.panes[rightSide];
        if (const auto last = results.slice->peek();
            last
            && (last->caption.request < m_setup.firstRequest || last->caption.slice != planes[0])) {
            for (FrameExchange* pane : {results.slice, results.xz, results.yz})
                pane->clear();
        }
        if (m_left.show(request, std::nullopt, false))
            report(false);
        std::rethrow_exception(error);
    }

    // Returns true if that is not the place that the view asks for.
    bool stayAtUnfinishedPlace(ViewState& view) const
    {
        if (!m_unfinished || *m_unfinished == std::pair(view.plane, view.withinSlice))
            return false;
        std::tie(view.plane, view.withinSlice) = *m_unfinished;
        return true;
    }

    // In a wipe or an overlay, one side must not be shown with the other's picture of another
    // place.
    bool areApart(const std::vector<int>& planes, const ViewState& view) const
    {
        return view.arrangement != Arrangement::SideBySide
               && (m_left.isGradual() || m_right.isGradual())
               && (m_left.hasNewPicture() || m_right.hasNewPicture())
               && (m_left.lags(planes, view) || m_right.lags(planes, view));
    }

    Progress answer(ExploreRequest request)
    {
        const bool staysBehind = stayAtUnfinishedPlace(request.view);
        const std::vector<int> planes = shownPlanes(request.view, m_setup.stack->source->info());
        bool hasProgress =
            m_left.setRecipe(atLevel(request.view.pinned.value_or(Recipe()), request.view.level));
        hasProgress = m_right.setRecipe(atLevel(request.recipe, request.view.level)) || hasProgress;
        const auto isWaiting = [&] { return m_left.needs(planes) || m_right.needs(planes); };
        const bool isNewRequest = std::exchange(m_report.request, request.number) != request.number;
        const int before = m_report.plane;
        if (isWaiting())
            m_bill.time([&] { computePictures(planes); });
        else
            m_report.plane = planes[0];
        for (ExploreSide* side : {&m_left, &m_right}) {
            if (side->needsSlice(planes, request.view))
                m_bill.time([&] { side->computeSlice(planes, request.view); });
            side->project(planes);
            if (side->isCatchingUp(planes, request.view)) // Playing waits for it.
                m_report.plane = before;
        }
        m_unfinished.reset();
        if (areApart(planes, request.view)) {
            m_unfinished = {request.view.plane, request.view.withinSlice};
            m_report.plane = before;
        }
        // The picture is reported before the slower work, which it need not wait for.
        if ((!m_unfinished && show(request)) || m_report.plane != before)
            report(false);

        const auto levelBefore = m_report.level;
        const Recipe* recipe = m_right.readyRecipe();
        const bool hasPictures = !isWaiting() && m_report.plane == planes[0];
        const bool hasLevel =
            hasPictures && recipe
            && m_levelProbe.advance(*recipe, request.view, planes, m_supply, m_analyst);
        m_report.level = m_levelProbe.report();
        bool hasChanged = isNewRequest || hasProgress || m_report.level != levelBefore;
        for (ExploreSide* side : {&m_left, &m_right}) {
            if (side->advanceSections(request))
                hasChanged = true;
            if (hasPictures && side->advanceLevels(request))
                hasChanged = true;
        }
        const bool isComplete =
            hasLevel && !staysBehind && !m_unfinished && !m_left.isBusy() && !m_right.isBusy();
        if (hasChanged || isComplete != m_report.isComplete)
            report(isComplete);
        if (!m_supply.canPrefetch())
            return isComplete ? Progress::Idle : Progress::Working;
        m_bill.time([this] { m_supply.prefetch(); });
        return Progress::Working;
    }

    void computePictures(const std::vector<int>& planes)
    {
        if (const auto found = m_supply.follow(planes, 2ms)) {
            m_left.compute(*found);
            m_right.compute(*found);
            m_report.plane = found->indices[0];
        }
    }

    bool show(const ExploreRequest& request)
    {
        const bool isNew = m_left.hasNewPicture() || m_right.hasNewPicture();
        const bool isPinned = request.view.pinned.has_value();
        if (std::exchange(m_wasPinned, isPinned) != isPinned || isNew)
            compare(isPinned);
        m_left.presenter().holdBack();
        m_right.presenter().holdBack();
        const auto publish = qScopeGuard([this] {
            const std::scoped_lock lock(*m_setup.paneMutex);
            m_left.presenter().release();
            m_right.presenter().release();
        });
        const bool hasLeft = m_left.show(request, std::nullopt, false);
        const bool hasRight = m_right.show(
            request, request.view.showsDifference ? m_difference : std::nullopt, isNew);
        if (isNew)
            m_report.cost =
                m_bill.close(m_left.presenter().lastSeconds() + m_right.presenter().lastSeconds());
        return hasLeft || hasRight;
    }

    void compare(bool isPinned)
    {
        m_difference.reset();
        m_report.difference.reset();
        if (!isPinned || !m_left.picture() || !m_right.picture())
            return;
        const Shape& before = m_left.picture()->shape;
        const Shape& now = m_right.picture()->shape;
        if (before.width != now.width || before.height != now.height
            || before.samples != now.samples)
            return;
        m_difference = m_analyst.difference(*m_right.picture(), *m_left.picture());
        m_report.difference = m_analyst.tally(*m_difference, {0, now.samples});
    }

    void report(bool isComplete)
    {
        m_report.layers = {m_left.report(), m_right.report()};
        m_report.isComplete = isComplete;
        m_setup.reported(m_report);
    }

    ExploreSetup m_setup;
    Meter m_meter;
    DevicePlanes m_supply;
    Analyst m_analyst;
    LevelProbe m_levelProbe;
    ExploreSide m_left;
    ExploreSide m_right;
    std::optional<Plane> m_difference;
    std::optional<std::pair<int, double>> m_unfinished; // A plane, and the place within its slice.
    bool m_wasPinned = false;
    FrameBill m_bill{m_meter};
    ExploreReport m_report;
    std::optional<Refused> m_refused;
};

} // namespace

std::unique_ptr<Job> makeExploreJob(Workbench& bench, ExploreSetup setup)
{
    if (!setup.excerpt.refusal.empty())
        throw UsageError(setup.excerpt.refusal);
    return std::make_unique<ExploreJob>(bench, std::move(setup));
}

} // namespace slicewise
