/* The kernels of slicewise alone, for a loop that does its own allocating, copying and waiting.
 * The projects that "slicewise code" writes are examples.
 *
 * All planes lie where the kernels run, whatever their place says, and nothing checks that. The
 * bytes between the rows of a plane, and after its last row up to the pitch, may be read and
 * overwritten. */

#ifndef SLICEWISE_STEPS_H
#define SLICEWISE_STEPS_H

#include "slicewise.h"

/* NOLINTBEGIN(readability-identifier-naming, modernize-use-using) */
#ifdef __cplusplus
extern "C" {
#endif

typedef struct slicewise_steps slicewise_steps;
typedef struct slicewise_table slicewise_table;
typedef struct slicewise_digest slicewise_digest;

/* The work of one launch. */
typedef struct slicewise_task {
    slicewise_planes input;
    const slicewise_planes* outputs; /* One for each level. A launch that reduces ignores them. */
    const slicewise_planes* arrays;  /* Those that the steps name, in the order of strcmp. */
    const int32_t* slices;           /* Each plane's index, on the host, or NULL to count from 0. */
    void* workspace;
} slicewise_task;

/* The options are those of slicewise_create(), without steps that need the whole stack, and with:
 *   --general  Unfused kernels that are the same for every size and pitch. A table needs them.
 *   --fold N   The first reduction along Z or T takes N planes at a time, if a later one follows.
 */
slicewise_status slicewise_steps_create(const char* options, slicewise_steps** steps);
void slicewise_steps_destroy(slicewise_steps* steps);
int slicewise_steps_output_count(const slicewise_steps* steps);

/* Makes the kernels, and any running total, for an input and arrays of these sizes and types. It
 * describes the outputs, and gives the bytes of workspace that each plane of an input needs. */
slicewise_status slicewise_steps_prepare(slicewise_steps* steps, const slicewise_task* task,
                                         slicewise_planes* outputs, size_t* workspace_bytes);

/* Queues the kernels on a cudaStream_t. For sizes that have been prepared it neither allocates nor
 * waits, so a graph can capture it. Steps that reduce add the input to their running total. */
slicewise_status slicewise_steps_launch(slicewise_steps* steps, const slicewise_task* task,
                                        void* stream);

/* These three are for steps that reduce: where the total lies, its result, and a new start. */
slicewise_status slicewise_steps_total(const slicewise_steps* steps, slicewise_planes* total);
slicewise_status slicewise_steps_finish(slicewise_steps* steps, const slicewise_planes* outputs,
                                        void* stream);
slicewise_status slicewise_steps_restart(slicewise_steps* steps);

/* Writes the pointers and pitches of tasks of one plane each into a table on the host. With a copy
 * of its bytes on the device, one launch does them all. The steps must not reduce, and must outlive
 * it. */
slicewise_status slicewise_table_create(slicewise_steps* steps, const slicewise_task* tasks,
                                        int count, slicewise_table** table);
void slicewise_table_destroy(slicewise_table* table);
slicewise_status slicewise_table_bytes(const slicewise_table* table, const void** bytes,
                                       size_t* size);
slicewise_status slicewise_table_launch(slicewise_table* table, void* copy_on_device, void* stream);

/* The digest that a race gives each lane, of planes on the host. text gets 32 digits and a 0. */
slicewise_status slicewise_digest_create(slicewise_digest** digest);
void slicewise_digest_destroy(slicewise_digest* digest);
slicewise_status slicewise_digest_add(slicewise_digest* digest, const slicewise_planes* planes);
slicewise_status slicewise_digest_text(const slicewise_digest* digest, char text[33]);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(readability-identifier-naming, modernize-use-using) */

#endif
