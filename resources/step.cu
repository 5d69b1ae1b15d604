// A step of your own. Saving this file compiles it again, and the picture follows.
//
// slicewise launches the kernel once for each slice, with a thread for each pixel. In is the type
// of the pixels that reach it, and Real is float or double. A plane has data, pitch (in bytes),
// width, height and samples. After in and out, the kernel may take any of these:
//
//     int slice      The slice's index, from 0
//     float gain     A parameter, with a slider on the card. double and int work too
//     Array W        An array from a file, read as W(y, x)

__global__ void step(Plane<const In> in, Plane<Real> out, int slice, float amount = 2)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out.width || y >= out.height)
        return;

    // This example sharpens along the rows. At their ends, the pixel stands in for its neighbour.
    const int left = max(x - 1, 0);
    const int right = min(x + 1, in.width - 1);
    for (int sample = 0; sample < in.samples; ++sample) {
        const Real here = in(y, x, sample);
        const Real beside = (Real(in(y, left, sample)) + Real(in(y, right, sample))) / 2;
        out(y, x, sample) = here + amount * (here - beside);
    }
}
