#include "app/explore/region_measurer.h"

namespace slicewise {

RegionMeasurer::RegionMeasurer(Explorer& explorer) : m_explorer(explorer)
{
    m_due.setSingleShot(true);
    m_due.setInterval(40);
    connect(&m_due, &QTimer::timeout, this, &RegionMeasurer::start);
    connect(&explorer, &Explorer::changed, this, &RegionMeasurer::follow);
    // A program's next array may lie where the last did.
    connect(&explorer.workspace(), &Workspace::adopted, this, [this] {
        m_question = {};
        follow();
    });
}

StackAxis RegionMeasurer::axis() const
{
    const Axes& axes = m_explorer.stack().axes;
    return axes.t == 1 ? StackAxis::Slice : axes.z == 1 ? StackAxis::Frame : m_wantedAxis;
}

void RegionMeasurer::setAxis(StackAxis axis)
{
    m_wantedAxis = axis;
    follow();
}

int RegionMeasurer::length() const
{
    return axis() == StackAxis::Slice ? m_explorer.stack().axes.z : m_explorer.stack().axes.t;
}

int RegionMeasurer::shownPlace() const
{
    const Position at = m_explorer.stack().axes.positionOf(m_explorer.view().plane);
    return axis() == StackAxis::Slice ? at.z : at.t;
}

Position RegionMeasurer::positionOf(int place) const
{
    return axis() == StackAxis::Slice ? Position{0, place, m_question.otherPlace}
                                      : Position{0, m_question.otherPlace, place};
}

void RegionMeasurer::follow()
{
    const Position at = m_explorer.stack().axes.positionOf(m_explorer.view().plane);
    Question question{m_explorer.workspace().stack().get(), m_explorer.view().regions, axis(),
                      axis() == StackAxis::Slice ? at.t : at.z};
    for (DrawnRegion& shape : question.shapes)
        shape.name.clear();
    if (std::exchange(m_question, question) == question)
        return;
    m_generation.advance();
    *m_isToStop = true;
    m_figures.clear();
    if (!m_due.isActive())
        m_due.start();
    emit measured();
}

void RegionMeasurer::start()
{
    Workspace& workspace = m_explorer.workspace();
    if (!workspace.stack() || m_question.shapes.empty())
        return;
    m_isToStop = std::make_shared<std::atomic<bool>>();
    const auto take = m_generation.guard([this](int place, const FiguresOfPlace& figures) {
        m_figures[place] = figures;
        emit measured();
    });
    workspace.onFileThread(m_generation.guardFailure([&workspace](const Failure& failure) {
        emit workspace.openFailed(failure);
    }),
                           [take, stack = workspace.stack(), shapes = m_question.shapes,
                            isToStop = m_isToStop, isAlongZ = axis() == StackAxis::Slice,
                            at = positionOf(0), first = shownPlace(), count = length()] {
                               for (int done = 0; done < count && !*isToStop; ++done) {
                                   Position own = at;
                                   const int place = (isAlongZ ? own.z : own.t) =
                                       (first + done) % count;
                                   take(place, measureRegions(*stack->source, shapes, own,
                                                              [&] { return isToStop->load(); }));
                               }
                           });
}

} // namespace slicewise
