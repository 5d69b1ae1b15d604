#include "app/workspace/workspace.h"

#include "app/io/output_file.h"
#include "app/saved/picture_file.h"
#include "app/workspace/workspace_file.h"
#include "gpu/recipe/steps_text.h"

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

} // namespace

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

void Workspace::openWith(const Input& input, std::function<Opened()> read)
{
    m_opening.advance();
    emit opening(QString::fromStdString(input.name()));
    const auto failed = m_opening.guardFailure([this, input](Failure failure) {
        failure.input = input;
        emit openFailed(failure);
    });
    onFileThread(failed, [read = std::move(read), held = m_stack,
                          done = m_opening.guard([this](const Opened& found) { adopt(found); })] {
        Opened found = read();
        if (!found.stack) // Once anything is open, the views can count on a stack.
            found.stack = held ? held : openStack({});
        done(found);
    });
}

void Workspace::adopt(const Opened& found)
{
    if (found.recipe)
        loadRecipe(*found.recipe);
    auto old = std::exchange(m_stack, found.stack);
    emit adopted(found);
    // Giving back a large cache takes a while.
    m_fileThreads.start([old = std::move(old)]() mutable { old.reset(); });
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
    if (m_history.push(recipe))
        announceRecipe(RecipeCause::Edited);
}

void Workspace::loadRecipe(const Recipe& recipe)
{
    m_history.push(recipe);
    announceRecipe(RecipeCause::Loaded);
}

void Workspace::undo()
{
    if (m_history.undo())
        announceRecipe(RecipeCause::UndoneOrRedone);
}

void Workspace::redo()
{
    if (m_history.redo())
        announceRecipe(RecipeCause::UndoneOrRedone);
}

void Workspace::announceRecipe(RecipeCause cause)
{
    m_isRecipeEdited = cause != RecipeCause::Loaded;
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
    onFileThread(failed, [path, take = m_lifetime.guard([this](const Recipe& read) {
                     setRecipe(read);
                 })] { take(Recipe{readSteps(path)}); });
}

void Workspace::saveSteps(const std::string& path)
{
    saveWith(path, [path, text = stepsText(recipe().steps, "\n") + "\n"] {
        OutputFile file(path, true);
        file.write(std::as_bytes(std::span(text)));
        file.commit();
    });
}

void Workspace::setShownLevel(int level)
{
    if (std::exchange(m_shownLevel, level) != level)
        emit shownLevelChanged(level);
}

void Workspace::save(const std::string& path, View view, ViewParts parts)
{
    const SavedWorkspace state{m_stack->input, recipe(), view, std::move(parts)};
    saveWith(path, [=] { saveWorkspace(path, state); });
}

void Workspace::savePicture(const std::string& path, const QImage& picture)
{
    saveWith(path, [=] { PictureFile(path, true).save(picture); });
}

void Workspace::saveWith(const std::string& path, std::function<void()> write)
{
    const auto done = m_lifetime.guard([this, path] { emit saved(QString::fromStdString(path)); });
    onFileThread(
        m_lifetime.guardFailure([this](const Failure& failure) { emit saveFailed(failure); }),
        [path, write = std::move(write), done, stack = m_stack] {
            if (stack)
                refuseToReplaceInput(path, stack->input, stack->source->info());
            write();
            done();
        });
}

} // namespace slicewise
