#pragma once

#include "app/worker/generation.h"
#include "app/workspace/opened.h"
#include "app/workspace/recipe_history.h"

#include <QImage>
#include <QThreadPool>

namespace slicewise {

enum class RecipeCause {
    Edited,
    UndoneOrRedone,
    Loaded, // From a file, an experiment or a recording.
};

// The document: the open stack, and the recipe with its history. A workspace lives on the GUI
// thread, and reads and writes files on others.
class Workspace : public QObject {
    Q_OBJECT

public:
    explicit Workspace(const Recipe& recipe) : m_history(recipe) { }

    // Opens a stack, a saved workspace or a view's own file. If the input cannot be read,
    // openFailed() says why and everything stays as it was.
    void open(const Input& input);
    // Like open(), but the given function does the reading, on another thread.
    void openWith(const Input& input, std::function<Opened()> read);
    // Looks, on another thread, whether a file of the stack has been written to since it opened.
    void checkInput();
    // Null until the first input has opened.
    const std::shared_ptr<const OpenStack>& stack() const { return m_stack; }

    const Recipe& recipe() const { return m_history.current(); }
    void setRecipe(const Recipe& recipe);
    // Takes a recipe that the user has not made. Loading can be undone like an edit.
    void loadRecipe(const Recipe& recipe);
    bool isRecipeEdited() const { return m_isRecipeEdited; }
    bool canUndo() const { return m_history.canUndo(); }
    bool canRedo() const { return m_history.canRedo(); }
    void undo();
    void redo();

    // A view may show the result only up to this step. Exports and races always take the whole
    // recipe. Adding, removing or moving a step ends the selection.
    std::optional<int> selectedStep() const { return m_selectedStep; }
    void selectStep(std::optional<int> step);
    Recipe recipeUpToSelection() const;

    // Reads a file of steps on another thread, and takes them as an edit. It may end in
    // openFailed().
    void openSteps(const std::string& path);
    void saveSteps(const std::string& path);

    // The level of a pyramid that every view's pictures show, counted from 0.
    int shownLevel() const { return m_shownLevel; }
    void setShownLevel(int level);

    // Each save replaces what is at the path, unless that is the input. It works on another thread,
    // and ends in saved() or saveFailed().
    void save(const std::string& path, View view, ViewParts parts);
    void savePicture(const std::string& path, const QImage& picture);
    void saveWith(const std::string& path, std::function<void()> write);

    // Both functions are called on another thread, and failed() only if work() throws.
    void onFileThread(std::function<void(const std::exception&)> failed,
                      std::function<void()> work);

signals:
    void opening(const QString& input);
    // The controllers take their parts here, so that all are up to date when opened() follows.
    void adopted(const slicewise::Opened& found);
    void opened(const slicewise::Input& named);
    // Follows opened() if the file or the experiment is meant for one view.
    void viewRequested(slicewise::View view);
    void openFailed(const slicewise::Failure& failure);
    void inputChanged(const slicewise::Failure& failure);
    void recipeChanged(slicewise::RecipeCause cause);
    void selectedStepChanged();
    void shownLevelChanged(int level);
    void saved(const QString& path);
    void saveFailed(const slicewise::Failure& failure);

private:
    void adopt(const Opened& found);
    void announceRecipe(RecipeCause cause);

    std::shared_ptr<const OpenStack> m_stack;
    RecipeHistory m_history;
    bool m_isRecipeEdited = false;
    int m_shownLevel = 0;
    std::optional<int> m_selectedStep;
    std::vector<const StepKind*> m_kindsAtSelection;
    const Generation m_lifetime{*this};
    Generation m_opening{*this};
    QThreadPool m_fileThreads;
};

} // namespace slicewise
