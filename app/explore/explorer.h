#pragma once

#include "app/explore/explore_job.h"
#include "app/worker/generation.h"

#include <QTimer>

namespace slicewise {

enum class StackAxis { Channel, Slice, Frame };

// What Explore is asked to show, and what the worker has found. It lives on the GUI thread.
class Explorer : public QObject {
    Q_OBJECT

public:
    struct WorkerLink {
        const Controls& controls;
        std::function<void(JobRequest)> submit;
        std::function<void()> wake;
    };

    Explorer(WorkerLink worker, const Recipe& recipe);

    // Without a view, it keeps what does not belong to the last stack.
    void setStack(std::shared_ptr<const OpenStack> stack, const std::optional<ViewState>& view);
    void setRecipe(const Recipe& recipe);
    // For a new worker.
    void restart();

    template <class Change>
    void edit(Change change)
    {
        change(m_request.view);
        post();
        emit changed();
    }

    void setPointer(std::optional<Point> pointer);
    void setInView(int side, const Region& region, bool wantsValues);
    void setFraming(double zoom, Point centre);
    void setPinned(bool isPinned);

    // Waits a few milliseconds for the answer to the newest request, and takes it in. Drawing holds
    // up the worker's textures, so without this every other frame would repeat a picture.
    void catchUp();

    // Steps and playing follow the axis that was last moved along.
    void moveTo(StackAxis axis, int place);
    int placeOn(StackAxis axis) const;
    int lengthOf(StackAxis axis) const;
    StackAxis activeAxis() const { return m_activeAxis; }

    const ViewState& view() const { return m_request.view; }
    const ExploreRequest& request() const { return m_request; }
    const ExploreReport& report() const { return m_report; }
    bool isUpToDate() const { return m_report.isComplete && m_report.request == m_request.number; }
    // One of a single pixel, until there is a stack.
    const StackInfo& stack() const;

    // Of one channel of that frame, counted within it.
    Range<double> limitsOf(int side, const FrameCaption& frame, int channel) const;
    // The frame's other channels are held as they are.
    void holdLimits(int side, const FrameCaption& frame, int channel, Range<double> limits);
    // Holds both sides at this slice's percentiles.
    void holdAutomaticLimits();

signals:
    void changed();
    void reported();
    // After either, but seldom enough that text can be read, and costs the pictures no frames.
    void figuresChanged();
    void restarted();
    void failed(const slicewise::Failure& failure);

private:
    void post();
    void startJob();

    WorkerLink m_worker;
    std::shared_ptr<const OpenStack> m_stack;
    ExploreRequest m_request;
    ExploreReport m_report;
    StackAxis m_activeAxis = StackAxis::Slice;
    Generation m_generation{*this};
    QTimer m_figuresDue;
    long m_awaited = -1;
    std::optional<ExploreRequest> m_failed;

    struct Mailbox {
        std::mutex mutex;
        std::condition_variable answered;
        ExploreRequest request;
        long answer = -1;
    };
    // Each job has its own, so none sees another stack's request.
    std::shared_ptr<Mailbox> m_mailbox;
};

} // namespace slicewise
