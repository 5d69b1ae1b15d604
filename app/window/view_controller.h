#pragma once

#include "app/window/export_queue.h"
#include "app/worker/worker.h"
#include "app/workspace/workspace.h"

namespace slicewise {

// What all controllers share. Each of these outlives them.
struct ViewServices {
    Worker& worker;
    Workspace& workspace;
    ExportQueue& exports;
};

// The user's work that is in no saved workspace.
struct UnsavedWork {
    QString sentences;
    bool isInSight = false;              // Saving the workspace now would keep some of it.
    std::optional<Input> elsewhere = {}; // An input that must be opened to save more of it.
};

// A view's state and jobs, without its widgets. A controller lives on the GUI thread, follows the
// workspace's signals, and asks the worker for its panes and job slots.
class ViewController : public QObject {
    Q_OBJECT

public:
    Worker& worker() const { return m_services.worker; }
    Workspace& workspace() const { return m_services.workspace; }

    // The view on screen, or nothing while the window is hidden. Only that view should use the
    // device.
    virtual void setVisibleView(std::optional<View> view) = 0;
    // Whether its pictures stop at the workspace's selected step.
    virtual bool followsSelectedStep() const { return false; }
    // Adds what a saved workspace should hold of this view.
    virtual void addParts(ViewParts& /*parts*/) const { }
    // A workspace with these parts has been saved.
    virtual void noteSaved(const ViewParts& /*parts*/) { }
    virtual UnsavedWork unsavedWork() const { return {}; }
    // Opens what a user sees who starts in this view with no input and no recipe.
    virtual void openIntroduction();

signals:
    // The view has been given new work, so an earlier failure may no longer hold.
    void restarted();
    // All that the view was asked for is there. --screenshot waits for this signal.
    void completed();
    void failed(const slicewise::Failure& failure);

protected:
    explicit ViewController(const ViewServices& services) : m_services(services) { }

    ExportQueue& exports() const { return m_services.exports; }

private:
    ViewServices m_services;
};

#define SLICEWISE_DECLARE_CONTROLLER(Title, name)                                                  \
    std::unique_ptr<ViewController> make##Title##Controller(const ViewServices& services);
SLICEWISE_VIEWS(SLICEWISE_DECLARE_CONTROLLER)
#undef SLICEWISE_DECLARE_CONTROLLER

} // namespace slicewise
