#include "gpu/api/slicewise_steps.h"

#include "gpu/api/bare_steps.h"
#include "gpu/api/caller_planes.h"
#include "gpu/api/guarded.h"
#include "gpu/backends/card_scope.h"
#include "gpu/core/typed_text.h"
#include "gpu/engine/digest.h"

using namespace slicewise;

// NOLINTBEGIN(readability-identifier-naming): these are the header's names.
struct slicewise_steps : BareSteps {
    using BareSteps::BareSteps;
};

struct slicewise_table {
    BareSteps& steps;
    BareSteps::Tables tables;
};

struct slicewise_digest {
    Digest digest;
};

slicewise_status slicewise_steps_create(const char* options, slicewise_steps** steps)
{
    return guarded([&] {
        required(steps, "steps") = nullptr;
        Kernels kernels = Kernels::Fastest;
        std::optional<int> fold;
        const auto setFold = [&](const std::string& text) {
            fold = typedWhole(text, 1, std::numeric_limits<int>::max());
            if (!fold)
                throw UsageError("--fold needs a whole number from 1 up, not \"" + text + "\".");
        };
        SessionOptions parsed = parseSessionOptions(
            &required(options, "options"),
            {{"--general", false, [&](const std::string&) { kernels = Kernels::General; }},
             {"--fold", true, setFold}});
        parsed.recipe.planesInFirstFold = fold;
        const CardScope card(parsed.device);
        *steps = new slicewise_steps(parsed, kernels);
    });
}

void slicewise_steps_destroy(slicewise_steps* steps)
{
    if (!steps)
        return;
    const CardScope card(steps->choice());
    delete steps;
}

int slicewise_steps_output_count(const slicewise_steps* steps)
{
    return steps ? steps->outputCount() : 0;
}

slicewise_status slicewise_steps_prepare(slicewise_steps* steps, const slicewise_task* task,
                                         slicewise_planes* outputs, size_t* workspace_bytes)
{
    return guarded([&] {
        const CardScope card(required(steps, "steps").choice());
        required(workspace_bytes, "workspace's size") =
            steps->prepare(required(task, "task"), &required(outputs, "outputs"));
    });
}

slicewise_status slicewise_steps_launch(slicewise_steps* steps, const slicewise_task* task,
                                        void* stream)
{
    return guarded([&] {
        const CardScope card(required(steps, "steps").choice());
        steps->launch(required(task, "task"), stream);
    });
}

slicewise_status slicewise_steps_total(const slicewise_steps* steps, slicewise_planes* total)
{
    return guarded([&] { required(total, "total") = required(steps, "steps").total(); });
}

slicewise_status slicewise_steps_finish(slicewise_steps* steps, const slicewise_planes* outputs,
                                        void* stream)
{
    return guarded([&] {
        const CardScope card(required(steps, "steps").choice());
        steps->finish(&required(outputs, "outputs"), stream);
    });
}

slicewise_status slicewise_steps_restart(slicewise_steps* steps)
{
    return guarded([&] { required(steps, "steps").restart(); });
}

slicewise_status slicewise_table_create(slicewise_steps* steps, const slicewise_task* tasks,
                                        int count, slicewise_table** table)
{
    return guarded([&] {
        required(table, "table") = nullptr;
        const CardScope card(required(steps, "steps").choice());
        *table = new slicewise_table{
            *steps, steps->tabulate(
                        {&required(tasks, "tasks"), static_cast<std::size_t>(std::max(count, 0))})};
    });
}

void slicewise_table_destroy(slicewise_table* table)
{
    delete table;
}

slicewise_status slicewise_table_bytes(const slicewise_table* table, const void** bytes,
                                       size_t* size)
{
    return guarded([&] {
        required(bytes, "bytes") = required(table, "table").tables.bytes.data();
        required(size, "size") = table->tables.bytes.size();
    });
}

slicewise_status slicewise_table_launch(slicewise_table* table, void* copy_on_device, void* stream)
{
    return guarded([&] {
        const CardScope card(required(table, "table").steps.choice());
        table->steps.launch(table->tables,
                            &required(static_cast<std::byte*>(copy_on_device), "table's copy"),
                            stream);
    });
}

slicewise_status slicewise_digest_create(slicewise_digest** digest)
{
    return guarded([&] {
        required(digest, "digest") = nullptr;
        *digest = new slicewise_digest;
    });
}

void slicewise_digest_destroy(slicewise_digest* digest)
{
    delete digest;
}

slicewise_status slicewise_digest_add(slicewise_digest* digest, const slicewise_planes* planes)
{
    return guarded([&] {
        const Batch batch = batchOf(required(planes, "planes"), "input");
        if (batch.first.place != Place::Host)
            throw UsageError("A digest takes planes on the host.");
        for (int i = 0; i < batch.count; ++i)
            required(digest, "digest").digest.consume(batch[i]);
    });
}

slicewise_status slicewise_digest_text(const slicewise_digest* digest, char text[33])
{
    return guarded([&] {
        std::snprintf(&required(text, "text"), 33, "%s",
                      required(digest, "digest").digest.text().c_str());
    });
}
// NOLINTEND(readability-identifier-naming)
