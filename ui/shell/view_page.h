#pragma once

#include "app/window/window_model.h"

#include <QVariantMap>
#include <QWidget>

class QMenu;

namespace slicewise {

class ImageView;
class Panel;
class Viewport;

// What the window lends to a view while the view's page is made.
struct ViewHost {
    WindowModel& model;
    Viewport& viewport;             // The pan and zoom that all views share.
    QMenu* exportMenu;              // A view may add what it can export.
    QList<QAction*> pictureActions; // Fit, Actual Size and the export of the result, for buttons.
    // At the right. The page says when the panel applies.
    std::function<Panel*(const char* name, const QString& title, QWidget* contents)> addPanel;
    std::function<void()> showView = {}; // Switches to the view. A page may keep this function.
    std::function<QMenu*(const QString& title)> addMenu = {};        // To the menu bar.
    std::function<QMenu*(const QString& title)> addViewSubmenu = {}; // To the View menu.
};

// What the sidebar says of a stack.
struct StackSummary {
    std::string name;
    QString details;
    QString title = {}; // If it is empty, the last part of the name is shown.
};

// The widgets of one view. The window asks a page for all that differs from view to view.
class ViewPage : public QWidget {
    Q_OBJECT

public:
    // A page scrolls only once its parts are as low as they can be, and not as they would like.
    int heightForWidth(int width) const override;

    // The picture that keys zoom and pan, or null in a view without pictures.
    virtual ImageView* mainPicture() const = 0;
    // The part of the page that Copy View and View as PNG take.
    virtual QWidget* subject();
    // What the sidebar shows in place of the recipe, if anything, under its window title. The
    // window asks once, and owns it.
    virtual QWidget* makeSidePanel() { return nullptr; }
    // How long --screenshot waits after the controller's completed(), for text to catch up.
    virtual std::chrono::milliseconds settlingTime() const = 0;
    // It also waits for figures that the page measures by itself.
    virtual bool hasAllFigures() const { return true; }

    // Says whether this page is the one shown, so that two views can use the same keys.
    virtual void setCurrent(bool isCurrent) = 0;
    // The window asks the current page before each repaint. True if that would show no new picture,
    // though one has been asked for. The repaint then waits a little for pictureCame().
    virtual bool awaitsPicture() { return false; }

    // The keys are those that the view's format lists as its settings.
    virtual void restoreSettings(const QVariantMap& /*settings*/) { }
    virtual void rememberSettings(QVariantMap& /*settings*/) const { }

    // Each of these replaces the window's own text, unless it is empty. The window asks every page
    // for the first two, and only the current page for the others.
    virtual std::string nameInTitle() const { return {}; }
    virtual QString sharedDisplayText() const { return {}; }
    virtual std::optional<StackSummary> stackSummary() const { return {}; }
    virtual QString paceText() const { return {}; }

signals:
    void pictureCame();
    // sharedDisplayText() or stackSummary() may have changed.
    void captionsChanged();
    void paceChanged();
};

#define SLICEWISE_DECLARE_PAGE(Title, name)                                                        \
    std::unique_ptr<ViewPage> make##Title##Page(const ViewHost& host);
SLICEWISE_VIEWS(SLICEWISE_DECLARE_PAGE)
#undef SLICEWISE_DECLARE_PAGE

} // namespace slicewise
