/* A program that was written against release 0.1. It must build and pass as it is, for good. */

#include <slicewise.h>

#include <stdio.h>
#include <string.h>

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    return printf("Line %d: %s. %s\n", __LINE__, #condition, slicewise_last_error()), 1

int main(void)
{
    uint8_t pixels[2][2] = {{0, 255}, {255, 0}};
    double total[4][5];
    slicewise_planes in = {NULL, 0, 0, 2, 2, 1, 1, 0, 0};
    slicewise_planes out;
    slicewise_counters counters;
    slicewise_pipeline* pipeline = NULL;
    in.data = pixels;

    /* Programs that are not built again rely on these. */
    EXPECT(sizeof(in) == 48 && offsetof(slicewise_planes, place) == 44
           && offsetof(slicewise_counters, download_ms) == 80);
    EXPECT(SLICEWISE_REFUSED == 1 && SLICEWISE_FAILED == 4 && SLICEWISE_FLOAT64 == 7
           && SLICEWISE_DEVICE == 1);

    EXPECT(slicewise_create("--scale 2 --reduce sum --backend cpu", &pipeline) == SLICEWISE_OK);
    EXPECT(strcmp(slicewise_backend(pipeline), "cpu") == 0
           && slicewise_output_count(pipeline) == 1);
    EXPECT(slicewise_output_size(pipeline, &in, 0, &out) == SLICEWISE_OK);
    EXPECT(out.width == 4 && out.height == 4 && out.type == SLICEWISE_FLOAT64 && out.data == NULL);
    EXPECT(slicewise_run(pipeline, &in, &out, 1, NULL) == SLICEWISE_OK
           && ((double*)out.data)[1] == 52);

    out.data = total;
    out.pitch = sizeof(total[0]);
    EXPECT(slicewise_accumulate(pipeline, &in, NULL) == SLICEWISE_OK
           && slicewise_accumulate(pipeline, &in, NULL) == SLICEWISE_OK);
    EXPECT(slicewise_fetch(pipeline, &out, 1, NULL) == SLICEWISE_OK && total[0][2] == 406
           && total[3][0] == 510);
    EXPECT(slicewise_reset(pipeline) == SLICEWISE_OK
           && slicewise_fetch(pipeline, &out, 1, NULL) == SLICEWISE_REFUSED);
    EXPECT(slicewise_read_counters(pipeline, &counters, sizeof(counters)) == SLICEWISE_OK
           && counters.planes == 3);
    slicewise_destroy(pipeline);
    EXPECT(strlen(slicewise_version()) >= 5);
    return 0;
}
