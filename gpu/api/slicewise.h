/* The C interface of slicewise. A program written against it keeps working in later releases.
 *
 * One thread at a time may use a pipeline. Different pipelines do not affect each other. */

#ifndef SLICEWISE_H
#define SLICEWISE_H

#include <stddef.h>
#include <stdint.h>

/* NOLINTBEGIN(readability-identifier-naming, modernize-use-using) */
#ifdef __cplusplus
extern "C" {
#endif

typedef struct slicewise_pipeline slicewise_pipeline;

typedef enum slicewise_status {
    SLICEWISE_OK = 0,
    SLICEWISE_REFUSED = 1, /* An argument, or the recipe for these planes. Nothing has changed. */
    SLICEWISE_OUT_OF_MEMORY = 2,
    SLICEWISE_UNAVAILABLE = 3, /* The GPU, its driver or NVRTC. */
    SLICEWISE_FAILED = 4
} slicewise_status;

enum slicewise_type {
    SLICEWISE_UINT8 = 0,
    SLICEWISE_INT8 = 1,
    SLICEWISE_UINT16 = 2,
    SLICEWISE_INT16 = 3,
    SLICEWISE_UINT32 = 4,
    SLICEWISE_INT32 = 5,
    SLICEWISE_FLOAT32 = 6,
    SLICEWISE_FLOAT64 = 7
};

enum slicewise_place { SLICEWISE_HOST = 0, SLICEWISE_DEVICE = 1 };

/* Equally spaced planes of one size. It owns nothing, and bytes between rows are never touched. */
typedef struct slicewise_planes {
    void* data;
    size_t pitch;  /* Bytes from one row to the next, or 0 for no gap. */
    size_t stride; /* Bytes from one plane to the next, or 0 for no gap. */
    int32_t width;
    int32_t height;
    int32_t samples; /* Interleaved values in a pixel: 1 is grey, 3 is RGB. */
    int32_t count;
    int32_t type;  /* A slicewise_type. */
    int32_t place; /* A slicewise_place. */
} slicewise_planes;

/* Since the pipeline was created. Later releases may add fields at the end. */
typedef struct slicewise_counters {
    uint64_t planes; /* That went in. */
    uint64_t allocations;
    uint64_t frees;
    uint64_t bytes_uploaded;
    uint64_t bytes_downloaded;
    uint64_t peak_bytes;
    double call_ms;     /* On the host's clock, within all calls. */
    double allocate_ms; /* These four come only from calls that wait: see slicewise_run(). */
    double upload_ms;
    double compute_ms;
    double download_ms;
} slicewise_counters;

/* The options are those of a recipe on the command line, with --backend, --device and
 * --column-major: "--size 1024x1024 --edges magnitude --reduce sum", or
 * "--steps 'reduce(max) | smooth(2)'". */
slicewise_status slicewise_create(const char* options, slicewise_pipeline** pipeline);

/* Waits for the pipeline's work and frees its own buffers, never the caller's. NULL is ignored. */
void slicewise_destroy(slicewise_pipeline* pipeline);

/* "cuda" or "cpu", and how many outputs a call has: 1, or the levels of --pyramid.
 * They give NULL and 0 for NULL. */
const char* slicewise_backend(const slicewise_pipeline* pipeline);
int slicewise_output_count(const slicewise_pipeline* pipeline);

/* Describes what such input gives, without gaps, in the input's place and with NULL for data.
 * The input's own data may be NULL. level counts the outputs from 0. */
slicewise_status slicewise_output_size(const slicewise_pipeline* pipeline,
                                       const slicewise_planes* input, int level,
                                       slicewise_planes* output);

/* Gives the steps an array that they name: one plane for every slice, or a plane for each. A run
 * needs as many as its input has. Accumulating takes them in turn, from this call or the last reset
 * on.
 *
 * Planes on the host are copied at once. Planes on the device are read where they lie, so they must
 * stay until the work that reads them is done. It allocates only for more host bytes than before,
 * and compiles only for another type. The running total goes on. */
slicewise_status slicewise_set_array(slicewise_pipeline* pipeline, const char* name,
                                     const slicewise_planes* array);

/* Sets a parameter in every stencil and kernel that has it, for the slices from now on. It neither
 * compiles nor allocates, and the running total goes on. */
slicewise_status slicewise_set_parameter(slicewise_pipeline* pipeline, const char* name,
                                         double value);

/* Takes the input through the whole recipe. It leaves the running total alone.
 *
 * An output that is larger than its result gets it in the first rows, columns and planes. If its
 * data is NULL, the pipeline lends a buffer in that place and fills in the other fields. The loan
 * ends with the next call that lends. An output must not overlap the input.
 *
 * stream is a cudaStream_t, or NULL for the default stream. With all planes on the device, the work
 * is only queued there. If any are on the host, the call waits until the work is done. It also
 * waits for the first pass of a step that needs the whole stack, which the input is taken to be. */
slicewise_status slicewise_run(slicewise_pipeline* pipeline, const slicewise_planes* input,
                               slicewise_planes* outputs, int output_count, void* stream);

/* For a recipe that reduces: adds the input to the running total, which stays on the device. It
 * refuses a step that needs the whole stack. */
slicewise_status slicewise_accumulate(slicewise_pipeline* pipeline, const slicewise_planes* input,
                                      void* stream);

/* Gives the reduction so far, as slicewise_run() gives its results. More may be added afterwards.
 */
slicewise_status slicewise_fetch(slicewise_pipeline* pipeline, slicewise_planes* outputs,
                                 int output_count, void* stream);

/* Empties the running total. The buffers stay. */
slicewise_status slicewise_reset(slicewise_pipeline* pipeline);

/* size is sizeof(slicewise_counters), as the caller was compiled. */
slicewise_status slicewise_read_counters(const slicewise_pipeline* pipeline,
                                         slicewise_counters* counters, size_t size);

/* Why this thread's last failed call failed. It is never NULL. */
const char* slicewise_last_error(void);

/* "0.1.0" */
const char* slicewise_version(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(readability-identifier-naming, modernize-use-using) */

#endif
