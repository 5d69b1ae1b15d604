// How a workspace saves files, on other threads.

#include "app/workspace/workspace.h"

#include "app/io/output_file.h"
#include "app/saved/picture_file.h"
#include "app/stream/export_plan.h"
#include "app/stream/file_arrays.h"
#include "app/workspace/workspace_file.h"
#include "gpu/recipe/steps_text.h"

namespace slicewise {

void Workspace::saveSteps(const std::string& path)
{
    saveText(path, stepsText(recipe().steps, "\n") + "\n");
}

void Workspace::saveText(const std::string& path, const std::string& text,
                         const std::function<void()>& then)
{
    saveWith(
        path,
        [path, text] {
            OutputFile file(path, true);
            file.write(std::as_bytes(std::span(text)));
            file.commit();
        },
        then);
}

void Workspace::save(const std::string& path, View view, ViewParts parts,
                     const std::function<void()>& then)
{
    const SavedWorkspace state{m_stack->input, recipe(), view, std::move(parts)};
    saveWith(
        path,
        [=, isFile = !m_stack->source->info().sharedIn] {
            if (!isFile) {
                throw OutputError(
                    "A workspace names its input's file, and this array has none. Export "
                    "the result, or save the steps.");
            }
            saveWorkspace(path, state);
        },
        then);
}

void Workspace::savePicture(const std::string& path, const QImage& picture)
{
    saveWith(path, [=] { PictureFile(path, true).save(picture); });
}

void Workspace::saveWith(const std::string& path, std::function<void()> write,
                         const std::function<void()>& then)
{
    const auto done = m_lifetime.guard([this, path, then] {
        emit saved(QString::fromStdString(path));
        if (then)
            then();
    });
    onFileThread(
        m_lifetime.guardFailure([this](const Failure& failure) { emit saveFailed(failure); }),
        [path, write = std::move(write), done, stack = m_stack, recipe = m_recipe] {
            refuseToReplaceFilesOf(recipe, path);
            if (stack)
                refuseToReplaceInput(path, stack->input, stack->source->info());
            write();
            done();
        });
}

} // namespace slicewise
