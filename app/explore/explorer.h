#pragma once

#include "app/explore/explore_job.h"
#include "app/explore/player.h"
#include "app/explore/region_choice.h"
#include "app/window/view_controller.h"

#include <QTimer>

namespace slicewise {

enum class StackAxis { Channel, Slice, Frame };

// Explore's controller. It holds what Explore is asked to show, and what the worker has found.
class Explorer : public ViewController {
    Q_OBJECT

public:
    explicit Explorer(const ViewServices& services);

    template <class Change>
    void edit(Change change)
    {
        change(m_request.view);
        post();
        emit changed();
    }

    void setPointer(std::optional<Point> pointer);
    void setInView(int side, const Region& region, bool wantsValues);
    void setPaneSide(int pixels);
    void setSight(const Sight& sight);
    void setFraming(double zoom, Point centre);
    void setPinned(bool isPinned);

    // The arrow keys and playing follow the axis that was last moved along. Z has a place for
    // each slice of the result, if that has more than the source.
    void moveTo(StackAxis axis, int place);
    int placeOn(StackAxis axis) const;
    int lengthOf(StackAxis axis) const;
    StackAxis activeAxis() const { return m_activeAxis; }

    Player& player() { return m_player; }
    RegionChoice& regions() { return m_regions; }
    const RegionChoice& regions() const { return m_regions; }
    const SidePanes& panes(int side) const { return m_panes[side]; }
    // Whoever holds it finds both sides' panes at the same place.
    std::mutex& paneMutex() const { return *m_paneMutex; }
    const ViewState& view() const { return m_request.view; }
    const ExploreRequest& request() const { return m_request; }
    const Excerpt& excerpt() const { return m_excerpt; }
    const ExploreReport& report() const { return m_report; }
    bool isUpToDate() const { return m_report.isComplete && m_report.request == m_request.number; }
    // A stack of a single pixel stands in until one is open.
    const StackInfo& stack() const;

    // Without steps the result would be the same picture again.
    bool showsOnlySource() const { return !m_request.recipe.hasSteps() && !view().pinned; }
    // The side whose pane is always in sight.
    int mainSide() const { return showsOnlySource() ? leftSide : rightSide; }

    // As facingOf() gives them. Empty if they are unknown, or a step has mirrored or turned them.
    std::string patientSidesOf(int side) const;

    // The colour of a channel in a composite. The channel may be one that the stack lacks, since a
    // pane shows the last stack's picture until the next one comes.
    unsigned tintOf(int channel) const;

    void setVisibleView(std::optional<View> view) override;
    bool followsSelectedStep() const override { return true; }
    void addParts(ViewParts& parts) const override;
    void noteSaved(const ViewParts& parts) override
    {
        m_regions.noteSaved(parts.find<ViewState>()->regions);
    }
    UnsavedWork unsavedWork() const override { return m_regions.unsavedWork(); }

signals:
    void changed();
    void reported();
    // Another file has opened without the regions. Undoing brings them back.
    void regionsCleared();
    // Follows changed() and reported(), but so seldom that text can be read and costs no frames.
    void figuresChanged();

private:
    void adopt(const Opened& found);
    void changeRegions(const Opened& found, const OpenStack* last,
                       const std::vector<DrawnRegion>& before);
    void followRecipe();
    void followProjection();
    void measureResult();
    bool followSight();
    void post();
    void attachSavedPin();
    void startJob();

    ExplorePanes m_panes;
    std::shared_ptr<std::mutex> m_paneMutex = std::make_shared<std::mutex>();
    JobSlot m_slot{worker(), JobTurn::Early};
    std::shared_ptr<std::atomic<bool>> m_isVisible = std::make_shared<std::atomic<bool>>(false);
    Player m_player{*this};
    RegionChoice m_regions{*this};
    std::shared_ptr<const OpenStack> m_stack;
    std::optional<Recipe> m_savedPin; // As the workspace names it.
    SteadyLimits m_savedLimits;       // Until the first job has them.
    // Finding one reads the names of all channels, which is too slow for every picture.
    mutable std::map<int, unsigned> m_tintsOfFile;
    Sight m_sight;
    Excerpt m_excerpt;
    ExploreRequest m_request;
    ExploreReport m_report;
    StackAxis m_activeAxis = StackAxis::Slice;
    bool m_resultKeepsSides = false;
    Position m_placeInFolder;
    int m_planeOnArrival = -1; // In a neighbour.
    int m_depthOfResult = 1;
    Generation m_generation{*this};
    QTimer m_figuresDue;
    long m_firstRequest = 0; // About this stack.
    std::optional<ExploreRequest> m_failed;

    struct Mailbox {
        std::mutex mutex;
        ExploreRequest request;
    };
    // Each job has its own mailbox, so none sees another stack's request.
    std::shared_ptr<Mailbox> m_mailbox;
};

} // namespace slicewise
