#include "app/workspace/workspace.h"

#include "app/io/input_text.h"
#include "app/stream/file_arrays.h"
#include "app/workspace/workspace_file.h"
#include "gpu/expression/parser.h"
#include "gpu/recipe/steps_text.h"

#include <QDir>

#include <utility>

namespace slicewise {
namespace {

std::vector<const StepKind*> kindsIn(const Recipe& recipe)
{
    std::vector<const StepKind*> kinds;
    kinds.reserve(recipe.steps.size());
    for (const Step& step : recipe.steps)
        kinds.push_back(&step.kind());
    return kinds;
}

// The file may have been written again since, with planes that the corrections do not fit.
Opened openAsLastTime(const Input& corrected, const Input& input)
{
    try {
        return openAnything(corrected);
    } catch (const UsageError&) {
        if (corrected == input)
            throw;
        return openAnything(input);
    }
}

} // namespace

Workspace::Workspace(const Recipe& recipe)
    : m_history(RecipeFiles::detachedFrom(withWholePaths(recipe)))
{
    const Recipe typed = withWholePaths(recipe);
    m_files.takeKernelsOf(typed);
    m_recipe = m_files.attachedTo(typed);
    for (const Step& step : typed.steps) {
        if (step.kernel() && step.kernel()->source)
            m_kernelWatcher.add(step.kernel()->path);
    }
}

void Workspace::onFileThread(std::function<void(const std::exception&)> failed,
                             std::function<void()> work)
{
    m_fileThreads.start([failed = std::move(failed), work = std::move(work)] {
        try {
            work();
        } catch (const std::exception& error) {
            failed(error);
        }
    });
}

void Workspace::open(const Input& input)
{
    openWith(input, [input] { return openAnything(input); });
}

void Workspace::openChosen(const Input& input)
{
    openWith(input, [input, corrected = m_pastCorrections.restored(input),
                     dropsRecipe = m_isRecipeOffered] {
        Opened found = openAsLastTime(corrected, input);
        found.isUsersFile =
            found.stack && !found.recipe && !found.view && !isSample(input.paths[0]);
        if (found.isUsersFile && dropsRecipe)
            found.recipe = Recipe();
        return found;
    });
}

void Workspace::openNeighbour(int direction)
{
    m_listing.advance();
    const auto open = m_listing.guard([this, direction](const std::vector<std::string>& paths) {
        const auto next = std::ranges::find(paths, m_placeInFolder) - paths.begin() + direction;
        if (next < 0 || next >= std::ssize(paths)) {
            emit folderEnded();
            return;
        }
        const Input input = m_placeInFolder = paths[next];
        openWith(input, [input, model = m_lastChosen] {
            const Input corrected = Corrections(model).appliedTo(input);
            return Opened{.named = corrected, .stack = openStack(corrected), .isNeighbour = true};
        });
    });
    onFileThread(
        m_listing.guardFailure([this](const Failure& failure) { emit openFailed(failure); }),
        [open, path = m_placeInFolder] { open(neighboursOf(path)); });
}

bool Workspace::hasCorrections() const
{
    return slicewise::hasCorrections(m_lastChosen);
}

void Workspace::openWith(const Input& input, std::function<Opened()> read)
{
    emit opening(QString::fromStdString(input.name()));
    readAndAdopt(input, std::move(read));
}

void Workspace::show(std::shared_ptr<const OpenStack> array)
{
    const StackInfo& next = array->source->info();
    const StackInfo* const last = m_stack ? &m_stack->source->info() : nullptr;
    const bool isUpdate = last && last->sharedIn == next.sharedIn && last->shape == next.shape
                          && last->axes == next.axes;
    const Input name = array->input;
    readAndAdopt(name,
                 [found = Opened{.named = name, .stack = std::move(array), .isUpdate = isUpdate}] {
                     return found;
                 });
}

void Workspace::readAndAdopt(const Input& input, std::function<Opened()> read)
{
    m_opening.advance();
    const auto failed = m_opening.guardFailure([this, input](Failure failure) {
        failure.input = input;
        emit openFailed(failure);
    });
    const auto done = m_opening.guard(
        [this](const Opened& found, const RecipeFiles& files) { adopt(found, files); });
    onFileThread(failed, [read = std::move(read), held = m_stack, current = m_history.current(),
                          known = m_files, done] {
        Opened found = read();
        if (!found.stack) // Once anything is open, the views can count on a stack.
            found.stack = held ? held : openStack({});
        if (found.recipe)
            found.recipe = withWholePaths(*found.recipe);
        RecipeFiles files = known;
        files.setInput(found.stack->source);
        files.read(found.recipe.value_or(current));
        done(found, files);
    });
}

void Workspace::adopt(const Opened& found, const RecipeFiles& files)
{
    emit adopting(found);
    m_files.setInput(found.stack->source);
    m_files.merge(files);
    // The old arrays and volumes are those of the old stack, and must not meet the new one.
    const bool knewStack = !m_recipe.arrays.empty() || m_recipe.readsAlongZ();
    m_recipe = m_files.attachedTo(m_recipe);
    if (found.recipe && !m_stack) // Undoing must not bring a recipe that was never shown.
        m_history = RecipeHistory(RecipeFiles::detachedFrom(*found.recipe));
    if (found.recipe)
        loadRecipe(*found.recipe);
    else if (knewStack)
        announceRecipe(RecipeCause::FilesChanged);
    m_isRecipeOffered = m_isRecipeOffered && !found.isOwnRecipe;
    m_pastCorrections.note(found.stack->input);
    if (!found.isNeighbour) {
        m_lastChosen = found.stack->input;
        m_placeInFolder =
            QFileInfo(QDir::cleanPath(QString::fromStdString(found.stack->input.paths[0])))
                .absoluteFilePath()
                .toStdString();
    }
    auto old = std::exchange(m_stack, found.stack);
    emit adopted(found);
    // Giving back a large cache takes a while.
    m_fileThreads.start([old = std::move(old)]() mutable { old.reset(); });
    if (!found.isUpdate)
        emit opened(found.named);
    if (found.view)
        emit viewRequested(*found.view);
}

void Workspace::checkInput()
{
    const auto changed =
        m_lifetime.guardFailure([this, stack = std::weak_ptr(m_stack)](const Failure& failure) {
            if (stack.lock() == m_stack)
                emit inputChanged(failure);
        });
    if (m_stack)
        onFileThread(changed,
                     [source = m_stack->source] { requireUnchanged(source->info().stamps); });
}

void Workspace::setRecipe(const Recipe& recipe)
{
    if (m_history.push(RecipeFiles::detachedFrom(withWholePaths(recipe))))
        announceRecipe(RecipeCause::Edited);
}

void Workspace::setSteps(std::vector<Step> steps)
{
    setRecipe({std::move(steps), m_history.current().arrays});
}

// Choosing the same file reads it again.
void Workspace::setArray(const std::string& name, const std::string& file)
{
    Recipe changed = m_history.current();
    if (changed.arrays.size() >= mostArrays) {
        std::erase_if(changed.arrays,
                      [this](const auto& array) { return !m_recipe.reads(array.first); });
    }
    changed.arrays[name] = {file};
    m_files.forgetArray(name);
    announceRecipe(m_history.push(withWholePaths(changed)) ? RecipeCause::Edited
                                                           : RecipeCause::FilesChanged);
}

void Workspace::attachFiles(const Recipe& recipe, const std::function<void(const Recipe&)>& done)
{
    if (m_files.holdsAllOf(recipe))
        return done(m_files.attachedTo(recipe));
    const auto take = m_lifetime.guard([=, this](const RecipeFiles& read) {
        m_files.merge(read);
        attachFiles(recipe, done);
    });
    onFileThread(
        m_lifetime.guardFailure([this](const Failure& failure) { emit openFailed(failure); }),
        [recipe, take, known = m_files] {
            RecipeFiles files = known;
            files.read(recipe);
            take(files);
        });
}

void Workspace::allowKernel(const std::string& path)
{
    m_files.allow(path);
    m_kernelWatcher.add(path);
    announceRecipe(RecipeCause::FilesChanged);
}

void Workspace::rereadKernels()
{
    using Sources = std::map<std::string, std::shared_ptr<const KernelSource>>;
    m_rereading.advance();
    const auto take = m_rereading.guard([this](const Sources& sources) {
        bool hasChanged = false;
        for (const auto& [path, source] : sources)
            hasChanged = m_files.replaceKernel(path, source) || hasChanged;
        if (hasChanged)
            announceRecipe(RecipeCause::FilesChanged);
    });
    onFileThread(
        m_lifetime.guardFailure([this](const Failure& failure) { emit openFailed(failure); }),
        [take, paths = m_kernelWatcher.paths()] {
            Sources sources;
            for (const std::string& path : paths)
                sources[path] = readKernel(path);
            take(sources);
        });
}

void Workspace::loadRecipe(const Recipe& recipe)
{
    m_history.push(RecipeFiles::detachedFrom(withWholePaths(recipe)));
    announceRecipe(RecipeCause::Loaded);
}

void Workspace::noteChange(std::function<void()> undo, std::function<void()> redo)
{
    m_history.cutHere();
    m_undone.clear();
    m_done.push_back({m_history.place(), std::move(undo), std::move(redo)});
    emit historyChanged();
}

// Returns false if it is the recipe's turn.
bool Workspace::takeViewChange(std::vector<ViewChange>& from, std::vector<ViewChange>& to,
                               std::function<void()> ViewChange::*act)
{
    if (from.empty() || from.back().place != m_history.place())
        return false;
    to.push_back(from.back());
    from.pop_back();
    (to.back().*act)();
    emit historyChanged();
    return true;
}

void Workspace::undo()
{
    if (!takeViewChange(m_done, m_undone, &ViewChange::undo) && m_history.undo())
        announceRecipe(RecipeCause::UndoneOrRedone);
}

void Workspace::redo()
{
    if (!takeViewChange(m_undone, m_done, &ViewChange::redo) && m_history.redo())
        announceRecipe(RecipeCause::UndoneOrRedone);
}

void Workspace::announceRecipe(RecipeCause cause)
{
    if (cause != RecipeCause::FilesChanged) {
        m_isRecipeEdited = cause != RecipeCause::Loaded;
        m_isRecipeOffered = !m_isRecipeEdited;
    }
    if (cause == RecipeCause::Edited || cause == RecipeCause::Loaded)
        m_undone.clear();
    attachFiles(m_history.current(),
                [this, cause, number = ++m_announcements](const Recipe& attached) {
                    if (number == m_announcements)
                        takeRecipe(attached, cause);
                });
}

void Workspace::takeRecipe(Recipe attached, RecipeCause cause)
{
    m_recipe = std::move(attached);
    m_files.keepOnlyArraysOf(m_recipe);
    const bool endsSelection =
        m_selectedStep && (cause == RecipeCause::Loaded || kindsIn(recipe()) != m_kindsAtSelection);
    if (endsSelection)
        m_selectedStep.reset();
    emit recipeChanged(cause);
    if (endsSelection)
        emit selectedStepChanged();
}

void Workspace::selectStep(std::optional<int> step)
{
    m_kindsAtSelection = kindsIn(recipe());
    if (std::exchange(m_selectedStep, step) != step)
        emit selectedStepChanged();
}

Recipe Workspace::recipeUpToSelection() const
{
    return m_selectedStep ? recipe().upTo(*m_selectedStep + 1) : recipe();
}

void Workspace::openSteps(const std::string& path)
{
    const auto failed =
        m_lifetime.guardFailure([this](const Failure& failure) { emit openFailed(failure); });
    onFileThread(failed, [path, take = m_lifetime.guard([this](const std::vector<Step>& read) {
                     setSteps(read);
                 })] { take(readSteps(path)); });
}

void Workspace::setShownLevel(int level)
{
    if (std::exchange(m_shownLevel, level) != level)
        emit shownLevelChanged(level);
}

} // namespace slicewise
