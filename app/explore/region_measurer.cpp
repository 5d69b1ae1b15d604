#include "app/explore/region_measurer.h"

#include "gpu/recipe/plan.h"

#include <utility>

namespace slicewise {

RegionMeasurer::RegionMeasurer(Explorer& explorer) : m_explorer(explorer)
{
    m_due.setSingleShot(true);
    connect(&m_due, &QTimer::timeout, this, &RegionMeasurer::start);
    connect(&explorer, &Explorer::changed, this, &RegionMeasurer::follow);
    const auto startAfresh = [this] {
        m_question = {};
        follow();
    };
    // A program's next array may lie where the last did.
    connect(&explorer.workspace(), &Workspace::adopted, this, startAfresh);
    connect(&explorer.worker(), &Worker::switchedToCpu, this, startAfresh);
}

void RegionMeasurer::setInSight(bool isInSight)
{
    if (std::exchange(m_isInSight, isInSight) == isInSight || !m_result || isDone())
        return;
    stop();
    start();
}

// A ragged stack's results lie differently on each plane.
bool RegionMeasurer::canMeasureResult() const
{
    return m_explorer.request().recipe.hasSteps() && !m_explorer.stack().isRagged;
}

DrawnRegion RegionMeasurer::region(int index) const
{
    const DrawnRegion& drawn = m_explorer.view().regions[index];
    return m_result ? m_result->placed(drawn) : drawn;
}

StackAxis RegionMeasurer::axis() const
{
    const Axes& axes = stack().axes;
    return axes.t == 1 || (axes.z > 1 && m_explorer.view().measuresAlongZ) ? StackAxis::Slice
                                                                           : StackAxis::Frame;
}

int RegionMeasurer::length() const
{
    return axis() == StackAxis::Slice ? stack().axes.z : stack().axes.t;
}

Position RegionMeasurer::shownPosition() const
{
    const ViewState& view = m_explorer.view();
    const Position at = m_explorer.stack().axes.positionOf(view.plane);
    if (!m_result)
        return at;
    const Axes& axes = stack().axes;
    return {at.c, sliceAtDepth(depthShareOf(view, m_explorer.stack()), axes.z),
            std::min(at.t, axes.t - 1)};
}

int RegionMeasurer::shownPlace() const
{
    return axis() == StackAxis::Slice ? shownPosition().z : shownPosition().t;
}

Position RegionMeasurer::positionOf(int place) const
{
    return axis() == StackAxis::Slice ? Position{0, place, m_question.otherPlace}
                                      : Position{0, m_question.otherPlace, place};
}

void RegionMeasurer::follow()
{
    using namespace std::chrono_literals;
    const ViewState& view = m_explorer.view();
    Question question{m_explorer.workspace().stack().get(), std::nullopt, view.regions};
    for (DrawnRegion& shape : question.shapes)
        shape.name.clear();
    if (view.measuresResult && question.stack && !view.regions.empty() && canMeasureResult())
        question.recipe = atLevel(m_explorer.request().recipe, view.level);
    if (question.stack != m_question.stack || question.recipe != m_question.recipe)
        planResult(question);
    question.axis = axis();
    question.otherPlace = axis() == StackAxis::Slice ? shownPosition().t : shownPosition().z;
    if (std::exchange(m_question, question) == question)
        return;
    stop();
    m_figures.clear();
    // A result waits for a pause, so that it takes no time from a slider that is being dragged.
    if (m_result || !m_due.isActive())
        m_due.start(m_result ? 150ms : 40ms);
    emit measured();
}

void RegionMeasurer::planResult(const Question& question)
{
    m_result.reset();
    m_problem.clear();
    try {
        if (question.recipe)
            m_result = std::make_shared<MeasuredResult>(question.stack->source, *question.recipe);
    } catch (const Error& error) {
        m_problem = Failure(error).message;
    }
}

void RegionMeasurer::stop()
{
    m_generation.advance();
    *m_isToStop = true;
    m_slot.reset();
}

void RegionMeasurer::start()
{
    if (!m_question.stack || m_question.shapes.empty())
        return;
    if (role() == Role::Source)
        measureSource();
    else if (m_result && m_isInSight)
        measureResult();
}

void RegionMeasurer::take(int place, const FiguresOfPlace& figures)
{
    m_figures[place] = figures;
    emit measured();
}

void RegionMeasurer::measureSource()
{
    Workspace& workspace = m_explorer.workspace();
    m_isToStop = std::make_shared<std::atomic<bool>>();
    const auto give = m_generation.guard(std::bind_front(&RegionMeasurer::take, this));
    const auto failed = m_generation.guardFailure(
        [&workspace](const Failure& failure) { emit workspace.openFailed(failure); });
    workspace.onFileThread(failed, [give, stack = workspace.stack(), shapes = m_question.shapes,
                                    isToStop = m_isToStop, isAlongZ = axis() == StackAxis::Slice,
                                    at = positionOf(0), first = shownPlace(), count = length()] {
        for (int done = 0; done < count && !*isToStop; ++done) {
            Position own = at;
            const int place = (isAlongZ ? own.z : own.t) = (first + done) % count;
            give(place,
                 measureRegions(*stack->source, shapes, own, [&] { return isToStop->load(); }));
        }
    });
}

void RegionMeasurer::measureResult()
{
    const bool isAlongZ = axis() == StackAxis::Slice;
    const auto shareOf = [&](SliceSpan places) {
        const SliceSpan other{m_question.otherPlace, m_question.otherPlace + 1};
        return Share{stack().axes, isAlongZ ? places : other, isAlongZ ? other : places};
    };
    const std::vector shares{shareOf({shownPlace(), length()}), shareOf({0, shownPlace()})};
    const auto give =
        m_generation.guard([this, isAlongZ](const Position& at, const FiguresOfPlace& figures) {
            take(isAlongZ ? at.z : at.t, figures);
        });
    const auto failed = m_generation.guardFailure([this](const Failure& failure) {
        m_problem = failure.message;
        emit measured();
    });
    m_problem.clear();
    m_slot.emplace(m_explorer.worker(), JobTurn::Late)
        .start({[result = m_result, shapes = m_question.shapes, shares, give](Workbench& bench) {
                    return result->makeJob(bench.device, shapes, shares, give);
                },
                failed, "The result cannot be measured, because the GPU has failed."});
}

} // namespace slicewise
