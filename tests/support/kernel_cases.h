#pragma once

#include <string>

namespace slicewise::test {

// A kernel whose threads each run the body, with x and y set. The body is on line 5.
inline std::string kernelWith(const std::string& body, const std::string& more = "",
                              const std::string& planes = "Plane<const In> in, Plane<Real> out")
{
    return "__global__ void step(" + planes + more
           + ")\n{\n    const int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
             "    const int y = blockIdx.y * blockDim.y + threadIdx.y;\n    "
           + body + "\n}\n";
}

// The same for the threads that have a pixel.
inline std::string pixelKernel(const std::string& body, const std::string& more = "",
                               const std::string& planes = "Plane<const In> in, Plane<Real> out")
{
    return kernelWith("if (x < out.width && y < out.height) { " + body + " }", more, planes);
}

} // namespace slicewise::test
