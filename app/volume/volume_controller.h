#pragma once

#include "app/volume/volume_job.h"
#include "app/window/view_controller.h"

#include <QTimer>

namespace slicewise {

// The Volume view's controller. It holds what is to be shown, and what the worker has found. The
// device holds the volume only while the view is on screen.
class VolumeController : public ViewController {
    Q_OBJECT

public:
    explicit VolumeController(const ViewServices& services);

    template <class Change>
    void edit(const Change& change)
    {
        change(m_request.state);
        post();
    }

    void setPaneSize(int width, int height);
    // Forgets the limits and levels that were set by hand, and finds them in the frame that is
    // shown.
    void resetContrast();
    void setPlaying(bool isWanted);
    bool isPlaying() const { return m_player.isActive(); }
    int frames() const { return m_report.layout ? m_report.layout->axes.t : 1; }

    FrameExchange& pane() const { return m_pane; }
    const VolumeState& state() const { return m_request.state; }
    const VolumeRequest& request() const { return m_request; }
    const VolumeReport& report() const { return m_report; }
    bool isUpToDate() const { return m_report.isComplete && m_report.request == m_request.number; }
    // That of the request which a picture answers, so that what is drawn over it does not run
    // ahead.
    const Camera& cameraOf(long request) const;

    // As facingOf() gives them for the stack, or empty if it is no scan.
    const std::string& patientSides() const { return m_patientSides; }

    void setVisibleView(std::optional<View> view) override;
    bool followsSelectedStep() const override { return true; }
    void addParts(ViewParts& parts) const override { parts.add(state()); }

    // The stack's coarser level that is shown in its place, counted from 1, or else 0.
    int storedLevel() const { return m_level; }

signals:
    void changed();
    void reported();
    // Follows changed() and reported(), but so seldom that text can be read and costs no frames.
    void figuresChanged();

private:
    struct Mailbox {
        std::mutex mutex;
        VolumeRequest request;
    };

    void adopt(const Opened& found);
    void followRecipe();
    void hideChannels(const std::set<int>& hidden);
    void play();
    int levelForRecipe() const;
    void post();
    void startJob();

    FrameExchange& m_pane = worker().addPane();
    JobSlot m_slot{worker(), JobTurn::Early};
    std::shared_ptr<const OpenStack> m_stack;
    int m_level = 0;
    VolumeRequest m_request;
    VolumeReport m_report;
    std::string m_patientSides;
    std::string m_kindOfValues;
    std::map<long, Camera> m_cameras; // Of the last few requests.
    bool m_isVisible = false;
    std::optional<VolumeRequest> m_failed;
    std::shared_ptr<Mailbox> m_mailbox; // Each job has its own.
    Generation m_generation{*this};
    QTimer m_player;
    QTimer m_figuresDue;
    Clock::time_point m_nextFrame;
};

} // namespace slicewise
