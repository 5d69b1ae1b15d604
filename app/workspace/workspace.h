#pragma once

#include "app/io/corrections.h"
#include "app/worker/generation.h"
#include "app/workspace/file_watcher.h"
#include "app/workspace/opened.h"
#include "app/workspace/recipe_files.h"
#include "app/workspace/recipe_history.h"

#include <QImage>
#include <QThreadPool>

#include <set>

namespace slicewise {

enum class RecipeCause {
    Edited,
    UndoneOrRedone,
    Loaded,       // From a file, an experiment or a recording.
    FilesChanged, // One of its kernels has been allowed or saved, or an array read again.
};

// The document: the open stack, and the recipe with its history. A workspace lives on the GUI
// thread, and reads and writes files on others.
class Workspace : public QObject {
    Q_OBJECT

public:
    // Kernels whose sources the recipe has are allowed.
    explicit Workspace(const Recipe& recipe);

    // Opens a stack, a saved workspace or a view's own file. If the input cannot be read,
    // openFailed() says why and everything stays as it was.
    void open(const Input& input);
    // The same for what the user has chosen. A stack then comes without a recipe that was only on
    // offer.
    void openChosen(const Input& input);
    // Opens the next file of the stack's folder, or with -1 the one before. The recipe stays, and
    // so do the corrections of lastChosen().
    void openNeighbour(int direction);
    // The last input that was no neighbour.
    const Input& lastChosen() const { return m_lastChosen; }
    bool hasCorrections() const;
    // Like open(), but the given function does the reading, on another thread.
    void openWith(const Input& input, std::function<Opened()> read);
    // Takes the next array that a program shows. An update does not count as an opening.
    void show(std::shared_ptr<const OpenStack> array);
    // Looks, on another thread, whether a file of the stack has been written to since it opened.
    void checkInput();
    // Null until the first input has opened.
    const std::shared_ptr<const OpenStack>& stack() const { return m_stack; }

    // With its files. A change that needs more of them takes effect once another thread has read
    // them.
    const Recipe& recipe() const { return m_recipe; }
    void setRecipe(const Recipe& recipe);
    void setSteps(std::vector<Step> steps);
    void setArray(const std::string& name, const std::string& file);

    // Gives done() any recipe with its files, on this thread. done() must guard what it uses.
    void attachFiles(const Recipe& recipe, const std::function<void(const Recipe&)>& done);

    // A kernel is read, and then watched for changes, only once the user has allowed it.
    void allowKernel(const std::string& path);
    // Takes a recipe that the user has not made. Loading can be undone like an edit.
    void loadRecipe(const Recipe& recipe);
    // Says that the user has not asked for the first recipe. Nor have they for a loaded one.
    void markRecipeAsOffered() { m_isRecipeOffered = true; }
    bool isRecipeEdited() const { return m_isRecipeEdited; }
    // A view's own change, which has been made. It is undone in its turn among the recipe's.
    void noteChange(std::function<void()> undo, std::function<void()> redo);
    bool canUndo() const { return m_history.canUndo() || !m_done.empty(); }
    bool canRedo() const { return m_history.canRedo() || !m_undone.empty(); }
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
    // and ends in saved() and then(), or in saveFailed().
    void save(const std::string& path, View view, ViewParts parts,
              const std::function<void()>& then = {});
    void savePicture(const std::string& path, const QImage& picture);
    void saveText(const std::string& path, const std::string& text,
                  const std::function<void()>& then = {});
    void saveWith(const std::string& path, std::function<void()> write,
                  const std::function<void()>& then = {});

    // Both functions are called on another thread, and failed() only if work() throws.
    void onFileThread(std::function<void(const std::exception&)> failed,
                      std::function<void()> work);

signals:
    void opening(const QString& input);
    // Comes before anything has changed.
    void adopting(const slicewise::Opened& found);
    // The controllers take their parts here, so that all are up to date when opened() follows.
    void adopted(const slicewise::Opened& found);
    void opened(const slicewise::Input& named);
    // Follows opened() if the file or the experiment is meant for one view.
    void viewRequested(slicewise::View view);
    void openFailed(const slicewise::Failure& failure);
    void folderEnded();
    void inputChanged(const slicewise::Failure& failure);
    void recipeChanged(slicewise::RecipeCause cause);
    void historyChanged();
    void selectedStepChanged();
    void shownLevelChanged(int level);
    // The user has chosen this in one view's list of channels, and it holds for all views.
    void channelsHidden(const std::set<int>& channels);
    void channelColoured(int channel, std::uint32_t colour);
    void saved(const QString& path);
    void saveFailed(const slicewise::Failure& failure);

private:
    struct ViewChange {
        int place; // In the history of recipes.
        std::function<void()> undo;
        std::function<void()> redo;
    };

    bool takeViewChange(std::vector<ViewChange>& from, std::vector<ViewChange>& to,
                        std::function<void()> ViewChange::*act);
    void readAndAdopt(const Input& input, std::function<Opened()> read);
    void adopt(const Opened& found, const RecipeFiles& files);
    void rereadKernels();
    void takeRecipe(Recipe attached, RecipeCause cause);
    void announceRecipe(RecipeCause cause);

    std::shared_ptr<const OpenStack> m_stack;
    RecipeHistory m_history; // Its recipes hold no files, which could be large.
    std::vector<ViewChange> m_done;
    std::vector<ViewChange> m_undone;
    RecipeFiles m_files;
    Recipe m_recipe;
    FileWatcher m_kernelWatcher{[this] { rereadKernels(); }};
    long m_announcements = 0;
    bool m_isRecipeEdited = false;
    bool m_isRecipeOffered = false;
    Input m_lastChosen;
    PastCorrections m_pastCorrections;
    std::string m_placeInFolder; // It moves on even if a file fails, so that it can be passed.
    int m_shownLevel = 0;
    std::optional<int> m_selectedStep;
    std::vector<const StepKind*> m_kindsAtSelection;
    const Generation m_lifetime{*this};
    Generation m_opening{*this};
    Generation m_listing{*this};
    Generation m_rereading{*this};
    QThreadPool m_fileThreads;
};

} // namespace slicewise
