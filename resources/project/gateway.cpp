// @CALL@
//
// The loop and its buffers stay from call to call, for as long as the arguments keep their sizes.

#include "loop.h"

#include <mex.h>

#include <cstdio>
#include <numeric>

namespace {

struct Argument {
    const char* name;
    bool isConstant; // Otherwise it has a plane for each slice.
};
constexpr Argument arguments[] = {@ARGUMENTS@};

// By slicewise_type.
constexpr mxClassID classes[] = {mxUINT8_CLASS,  mxINT8_CLASS,  mxUINT16_CLASS, mxINT16_CLASS,
                                 mxUINT32_CLASS, mxINT32_CLASS, mxSINGLE_CLASS, mxDOUBLE_CLASS};

// The members go in reverse order, so the loop goes before its recipe.
struct Kept {
    std::vector<int> sizes;
    std::vector<int> indices;
    Recipe recipe;
    std::unique_ptr<Loop> loop;
};
std::unique_ptr<Kept> kept;

void release()
{
    kept.reset();
}

// MATLAB stores columns, so those are the planes' rows. The steps know that.
Planes planesOf(const mxArray* array, const std::string& name)
{
    int type = 0;
    while (type <= SLICEWISE_FLOAT64 && classes[type] != mxGetClassID(array))
        ++type;
    const size_t elements = mxGetNumberOfElements(array);
    if (type > SLICEWISE_FLOAT64 || mxIsComplex(array) || mxIsSparse(array) || elements == 0)
        throw std::runtime_error(name + " must be a full, real, numeric array that is not empty.");
    const mwSize* sides = mxGetDimensions(array);
    const size_t count = elements / sides[0] / sides[1];
    if (sides[0] > 1 << 26 || sides[1] > 1 << 26 || count > 1 << 26)
        throw std::runtime_error(name + " is too long.");
    return packed({mxGetData(array), 0, 0, int(sides[0]), int(sides[1]), 1, int(count), type,
                   SLICEWISE_HOST});
}

Stack stackOf(const mxArray* given[], std::vector<int>& sizes)
{
    Stack stack{{Slices{}}, {}};
    std::vector<Planes>& inputs = stack.runs[0].inputs;
    for (const Argument& argument : arguments) {
        const Planes planes = planesOf(*given++, argument.name);
        if (inputs.empty() && planes.type != @INPUT_TYPE@)
            throw std::runtime_error(
                "The slices must be of class @INPUT_CLASS@, which this code was written for.");
        if (!inputs.empty() && planes.count != (argument.isConstant ? 1 : inputs[0].count))
            throw std::runtime_error(argument.name
                                     + std::string(argument.isConstant
                                                       ? " must be one plane."
                                                       : " needs a plane for each slice."));
        (argument.isConstant ? stack.constants : inputs).push_back(planes);
        sizes.insert(sizes.end(), {planes.width, planes.height, planes.count, planes.type});
    }
    return stack;
}

void keepFor(Stack& stack, const std::vector<int>& sizes)
{
    if (!kept || kept->sizes != sizes) {
        release();
        kept = std::make_unique<Kept>();
        kept->sizes = sizes;
        kept->indices.resize(stack.runs[0].count());
        std::iota(kept->indices.begin(), kept->indices.end(), 0);
    }
    stack.runs[0].indices = kept->indices.data();
    kept->recipe.loadConstants(stack.constants);
    if (!kept->loop)
        kept->loop = makeLoop(kept->recipe, stack);
    kept->loop->load(stack);
}

// The levels of a pyramid come in a cell array.
mxArray* resultFor(const mxArray* given[])
{
    std::vector<int> sizes;
    Stack stack = stackOf(given, sizes);
    keepFor(stack, sizes);

    std::vector<mxArray*> arrays;
    int done = 0;
    kept->loop->pass([&](const std::vector<Planes>& results, cudaStream_t stream) {
        for (size_t level = 0; level < results.size(); ++level) {
            const Planes& result = results[level];
            const mwSize count = @RESULT_COUNT@;
            const mwSize sides[] = {mwSize(result.width), mwSize(result.height), count};
            if (level == arrays.size())
                arrays.push_back(mxCreateNumericArray(3, sides, classes[result.type], mxREAL));
            const Planes room =
                part(at(packed(result), mxGetData(arrays[level])), done, result.count);
            copyAsync(room, result, cudaMemcpyDeviceToHost, stream);
        }
        done += results[0].count;
    });
    if (arrays.size() == 1)
        return arrays[0];
    mxArray* const cells = mxCreateCellMatrix(1, arrays.size());
    for (size_t level = 0; level < arrays.size(); ++level)
        mxSetCell(cells, level, arrays[level]);
    return cells;
}

} // namespace

void mexFunction(int nlhs, mxArray* plhs[], int nrhs, const mxArray* prhs[])
{
    if (nrhs != int(std::size(arguments)) || nlhs > 1)
        mexErrMsgIdAndTxt("recipe:usage", "Call it as @CALL@");
    mexAtExit(release);

    // Raising an error does not return, so nothing that needs a destructor may be alive by then.
    char message[1024] = "";
    try {
        plhs[0] = resultFor(prhs);
        return;
    } catch (const std::exception& error) {
        std::snprintf(message, sizeof(message), "%s", error.what());
        release();
    }
    mexErrMsgIdAndTxt("recipe:failed", "%s", message);
}
