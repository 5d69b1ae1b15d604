#pragma once

// The arithmetic in plain float64, written from its definition. It shares no code with the product.

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace reference {

struct Image {
    Image(int columns, int rows, int perPixel = 1, std::string typeName = "float64");

    double& at(int x, int y, int sample = 0) { return values[index(x, y, sample)]; }
    double at(int x, int y, int sample = 0) const { return values[index(x, y, sample)]; }
    std::size_t index(int x, int y, int sample) const
    {
        return (std::size_t(y) * width + x) * samples + sample;
    }

    int width;
    int height;
    int samples;
    std::string type;
    std::vector<double> values;
};

bool isInteger(const std::string& type);

// Floating-point types keep all their digits: the tolerances account for that.
Image convert(Image image, const std::string& type);
Image gray(const Image& image);

struct Resize {
    int width;
    int height;
    double scaleX;
    double scaleY;
    std::string method;
    bool antialias;
};

Image resize(const Image& image, const Resize& how);
// NaN wherever a value that is not finite may spoil the result: under the kernel or one tap beyond.
Image resizeReach(const Image& image, const Resize& how);

Image smooth(const Image& image, double sigma);

// The pixel so many rows down and columns right.
using Neighbours = std::function<double(int dy, int dx)>;
Image stencil(const Image& image, const std::string& border,
              const std::function<double(const Neighbours&)>& formula);

struct Edges {
    Image result;
    Image isNearTie; // 1 where a comparison was within 1e-5 of going the other way.
};

Edges edges(const Image& image, const std::string& mode, const std::string& border,
            std::optional<double> threshold);

Image reduce(const std::vector<Image>& planes, const std::string& mode);

} // namespace reference
