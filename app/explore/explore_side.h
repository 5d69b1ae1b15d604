#pragma once

#include "app/explore/excerpt.h"
#include "app/explore/explore_panes.h"
#include "app/explore/explore_report.h"
#include "app/explore/projection.h"
#include "app/explore/sections.h"
#include "app/explore/stack_levels.h"
#include "app/stream/recipe_preparer.h"
#include "app/worker/job.h"

namespace slicewise {

// One of Explore's two layers on the worker: its picture, and all that is derived from that.
class ExploreSide {
public:
    ExploreSide(int side, Device& device, Workbench& bench, const SidePanes& panes,
                DevicePlanes& supply, Analyst& analyst, const OpenStack& stack, Excerpt excerpt);

    // The last picture stays while a step reads the whole stack. Returns true if there is progress
    // to report.
    bool setRecipe(const Recipe& wanted);
    // Steady limits from a workspace, by channel. They are for the first recipe that is shown.
    void restoreLimits(std::map<int, Range<double>> limits) { m_savedLimits = std::move(limits); }
    // With what its prepasses have found. Null until they are done.
    const Recipe* readyRecipe() const { return m_isReady ? &m_layer.recipe() : nullptr; }

    // compute() serves a recipe that does not reduce, and project() one that does.
    bool needs(const std::vector<int>& planes) const;
    void compute(const DevicePlanes::Found& found);
    void project(const std::vector<int>& planes);

    // These two serve a recipe that reads along Z, whether or not it reduces.
    bool needsSlice(const std::vector<int>& planes, const ViewState& view) const;
    void computeSlice(const std::vector<int>& planes, const ViewState& view);

    // Whether a picture takes several planes, so that it comes later than the other side's.
    bool isGradual() const { return m_layer.recipe().reduces() || m_layer.recipe().volumes; }
    // Whether its picture is still of another place.
    bool lags(const std::vector<int>& planes, const ViewState& view) const;
    // The same, or only part of this place's projection is there.
    bool isCatchingUp(const std::vector<int>& planes, const ViewState& view) const;

    const std::optional<Plane>& picture() const { return m_picture; }
    bool hasNewPicture() const { return m_isNew; }

    // Brings the pane and the read-outs up to date. The difference takes the picture's place.
    // Each of these three functions returns true if it has changed anything.
    bool show(const ExploreRequest& request, const std::optional<Plane>& difference,
              bool isDifferenceNew);
    bool advanceSections(const ExploreRequest& request);
    bool advanceLevels(const ExploreRequest& request);

    bool isBusy() const;
    Presenter& presenter() const { return m_presenter; }
    const LayerReport& report() const { return m_report; }

private:
    bool projects() const;
    void adopt(const Plane& picture, const std::vector<int>& planes);
    void measure(const Plane& plane, double percent);
    bool isSteady(const ViewState& view) const;
    Range<double> automaticLimitsOf(int channel, const ViewState& view);
    bool followsStack(const ViewState& view) const;
    void present(const Plane& plane, const ViewState& view, bool isDifference);
    int channels() const { return static_cast<int>(m_planes.size()); }

    int m_side;
    Device& m_device;
    Presenter& m_presenter;
    Presenter& m_xzPresenter;
    Presenter& m_yzPresenter;
    DevicePlanes& m_supply;
    Analyst& m_analyst;
    SourcePointer m_source;
    Excerpt m_excerpt;
    std::unique_ptr<Queue> m_queue;
    RecipePreparer m_preparer;
    Layer m_layer;
    Layer m_forSections;
    Layer m_forLevels;
    std::optional<ResultScan> m_sliceScan;
    std::vector<int> m_scanned; // The shown planes for which that was started.
    Projection m_projection;
    StackLevels m_stackLevels;
    std::optional<Sections> m_sections;
    std::map<int, Range<double>> m_steadyLimits; // By channel.
    std::map<int, Range<double>> m_savedLimits;
    bool m_isFirstRecipe = true;

    std::optional<Plane> m_picture;
    std::vector<int> m_planes;
    FrameCaption m_caption;
    bool m_isReady = true;
    bool m_isStale = true;
    bool m_isNew = false;
    bool m_hasNewLimits = false;
    bool m_showedDifference = false;
    Contrast m_shownContrast = Contrast::Steady;
    // The sections under way are finished first, so that playing shows some.
    bool m_awaitsSections = false;
    double m_percent = 0;
    long m_answered = -1;
    LayerReport m_report;
};

} // namespace slicewise
