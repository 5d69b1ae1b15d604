#include "tests/support/reference.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace reference {
namespace {

const std::map<std::string, std::pair<double, double>> integerRanges{
    {"uint8", {0, 255}},          {"int8", {-128, 127}},
    {"uint16", {0, 65535}},       {"int16", {-32768, 32767}},
    {"uint32", {0, 4294967295.}}, {"int32", {-2147483648., 2147483647.}},
};

int mirrored(long index, long size)
{
    const long phase = (index % (2 * size) + 2 * size) % (2 * size);
    return static_cast<int>(phase < size ? phase : 2 * size - 1 - phase);
}

double kernelWidth(const std::string& method)
{
    const std::map<std::string, double> widths{{"nearest", 1}, {"box", 1},      {"bilinear", 2},
                                               {"bicubic", 4}, {"lanczos2", 4}, {"lanczos3", 6}};
    return widths.at(method);
}

double kernel(const std::string& method, double x)
{
    const double a = std::abs(x);
    if (method == "nearest" || method == "box")
        return -0.5 <= x && x < 0.5 ? 1 : 0;
    const double half = kernelWidth(method) / 2;
    if (a >= half)
        return 0;
    if (method == "bilinear")
        return 1 - a;
    if (method == "bicubic")
        return a <= 1 ? (1.5 * a - 2.5) * a * a + 1 : ((-0.5 * a + 2.5) * a - 4) * a + 2;
    const auto sinc = [](double t) { return t == 0 ? 1 : std::sin(M_PI * t) / (M_PI * t); };
    return sinc(x) * sinc(x / half);
}

Image resizeAxis(const Image& image, const Resize& how, bool vertical, bool reachOnly)
{
    const double s = vertical ? how.scaleY : how.scaleX;
    if (s == 1)
        return image;
    const double q = s < 1 && how.antialias && how.method != "nearest" ? s : 1;
    const double half = kernelWidth(how.method) / q / 2;
    Image out(vertical ? image.width : how.width, vertical ? how.height : image.height,
              image.samples, image.type);
    tbb::parallel_for(0, vertical ? out.height : out.width, [&](int i) {
        const double u = (i + 1) / s + 0.5 * (1 - 1 / s);
        std::vector<std::pair<int, double>> taps;
        double total = 0;
        for (long j = std::lround(u - half) - 2; j <= std::lround(u + half) + 2; ++j) {
            const double distance = u - static_cast<double>(j);
            const double weight =
                reachOnly ? std::abs(distance) <= half + 1 : kernel(how.method, q * distance);
            // Where a kernel crosses zero, only rounding decides whether it covers the tap.
            if (std::abs(weight) > 1e-14)
                taps.emplace_back(mirrored(j - 1, vertical ? image.height : image.width), weight);
            total += weight;
        }
        for (int k = 0; k < (vertical ? out.width : out.height); ++k) {
            for (int c = 0; c < image.samples; ++c) {
                double& sum = vertical ? out.at(k, i, c) : out.at(i, k, c);
                for (const auto& [j, weight] : taps)
                    sum += weight / total * (vertical ? image.at(k, j, c) : image.at(j, k, c));
            }
        }
    });
    return convert(out, image.type);
}

Image resizeBoth(const Image& image, const Resize& how, bool reachOnly)
{
    const bool verticalFirst = how.scaleY <= how.scaleX;
    return resizeAxis(resizeAxis(image, how, verticalFirst, reachOnly), how, !verticalFirst,
                      reachOnly);
}

double pixelAt(const Image& image, const std::string& border, int x, int y, int sample)
{
    if (border == "zero" && (x < 0 || y < 0 || x >= image.width || y >= image.height))
        return 0.0;
    if (border == "mirror")
        return image.at(mirrored(x, image.width), mirrored(y, image.height), sample);
    return image.at(std::clamp(x, 0, image.width - 1), std::clamp(y, 0, image.height - 1), sample);
}

std::string realTypeFor(const std::string& type)
{
    return type == "float64" || type.ends_with("int32") ? "float64" : "float32";
}

struct Gradients {
    Image x;
    Image y;
    Image b;
};

Gradients sobel(const Image& image, const std::string& border)
{
    const auto pixel = [&](int x, int y) { return pixelAt(image, border, x, y, 0); };
    const int rim = border == "valid" ? 1 : 0;
    const Image blank(image.width - 2 * rim, image.height - 2 * rim);
    Gradients g{blank, blank, blank};
    tbb::parallel_for(0, blank.height, [&](int y) {
        for (int x = 0; x < blank.width; ++x) {
            for (int k = -1; k <= 1; ++k) {
                const double tap = k == 0 ? 2 : 1;
                g.x.at(x, y) +=
                    tap * (pixel(x + rim + 1, y + rim + k) - pixel(x + rim - 1, y + rim + k));
                g.y.at(x, y) +=
                    tap * (pixel(x + rim + k, y + rim + 1) - pixel(x + rim + k, y + rim - 1));
            }
            g.b.at(x, y) = g.x.at(x, y) * g.x.at(x, y) + g.y.at(x, y) * g.y.at(x, y);
        }
    });
    return g;
}

double automaticSquare(const Image& b)
{
    double sum = 0;
    double count = 0;
    for (const double value : b.values) {
        sum += std::isfinite(value) ? value : 0;
        count += std::isfinite(value);
    }
    return count > 0 ? 4 * (sum / count) : 0;
}

} // namespace

Image::Image(int columns, int rows, int perPixel, std::string typeName)
    : width(columns),
      height(rows),
      samples(perPixel),
      type(std::move(typeName)),
      values(std::size_t(columns) * rows * perPixel)
{
}

bool isInteger(const std::string& type)
{
    return integerRanges.contains(type);
}

Image convert(Image image, const std::string& type)
{
    image.type = type;
    if (isInteger(type)) {
        const auto [low, high] = integerRanges.at(type);
        for (double& value : image.values)
            value = std::isnan(value) ? 0 : std::clamp(std::round(value), low, high);
    }
    return image;
}

Image gray(const Image& image)
{
    Image out(image.width, image.height);
    for (std::size_t i = 0; i < out.values.size(); ++i) {
        const double* p = &image.values[i * image.samples];
        out.values[i] = image.samples < 3 ? p[0]
                                          : 0.298936021293775 * p[0] + 0.587043074451121 * p[1]
                                                + 0.114020904255103 * p[2];
    }
    return convert(out, image.type);
}

Image resize(const Image& image, const Resize& how)
{
    return resizeBoth(image, how, false);
}

Image resizeReach(const Image& image, const Resize& how)
{
    Image marks = convert(image, "float64");
    for (double& value : marks.values)
        value = std::isfinite(value) ? 0 : NAN;
    return resizeBoth(marks, how, true);
}

Image smooth(const Image& image, double sigma)
{
    const int radius = static_cast<int>(std::ceil(2 * sigma));
    std::vector<double> weights;
    for (int k = -radius; k <= radius; ++k)
        weights.push_back(std::exp(-std::pow(k / sigma, 2) / 2));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    Image out = image;
    for (const int isAcross : {1, 0}) {
        out = stencil(out, "replicate", [&](const Neighbours& at) {
            double sum = 0;
            for (int k = -radius; k <= radius; ++k)
                sum += weights[k + radius] * at(k * (1 - isAcross), k * isAcross);
            return sum / total;
        });
    }
    return convert(out, image.type);
}

Image stencil(const Image& image, const std::string& border,
              const std::function<double(const Neighbours&)>& formula)
{
    int top = 0;
    int bottom = 0;
    int left = 0;
    int right = 0;
    if (border == "valid") {
        formula([&](int dy, int dx) {
            top = std::max(top, -dy);
            bottom = std::max(bottom, dy);
            left = std::max(left, -dx);
            right = std::max(right, dx);
            return 0.0;
        });
    }
    Image out(image.width - left - right, image.height - top - bottom, image.samples,
              realTypeFor(image.type));
    tbb::parallel_for(0, out.height, [&](int y) {
        for (int x = 0; x < out.width; ++x) {
            for (int c = 0; c < out.samples; ++c)
                out.at(x, y, c) = formula([&](int dy, int dx) {
                    return pixelAt(image, border, x + left + dx, y + top + dy, c);
                });
        }
    });
    return out;
}

Edges edges(const Image& image, const std::string& mode, const std::string& border,
            std::optional<double> threshold)
{
    const Gradients g = sobel(image, border);
    const Image& b = g.b;
    Edges out{Image(b.width, b.height, 1, "uint8"), Image(b.width, b.height)};
    if (mode == "magnitude") {
        out.result.type = realTypeFor(image.type);
        std::ranges::transform(b.values, out.result.values.begin(),
                               [](double square) { return std::sqrt(square); });
        return out;
    }
    const double limit = threshold ? *threshold * *threshold : automaticSquare(b);
    for (int y = 0; y < b.height; ++y) {
        for (int x = 0; x < b.width; ++x) {
            const auto noteTie = [&](double one, double other) {
                if (std::isfinite(one + other)
                    && std::abs(one - other) <= 1e-5 * std::max(one, other))
                    out.isNearTie.at(x, y) = 1;
            };
            const double own = b.at(x, y);
            const auto beats = [&](int dx, int dy, bool orEquals) {
                if (x + dx < 0 || y + dy < 0 || x + dx >= b.width || y + dy >= b.height)
                    return true;
                const double other = b.at(x + dx, y + dy);
                noteTie(own, other);
                return orEquals ? other <= own : own > other;
            };
            noteTie(own, limit);
            bool isEdge = own > limit;
            if (isEdge && mode == "thin") {
                const double across = std::abs(g.x.at(x, y));
                const double down = std::abs(g.y.at(x, y));
                noteTie(across, down);
                isEdge = (across >= down && beats(-1, 0, true) && beats(1, 0, false))
                         || (down >= across && beats(0, -1, true) && beats(0, 1, false));
            }
            out.result.at(x, y) = isEdge ? 255 : 0;
        }
    }
    return out;
}

Image reduce(const std::vector<Image>& planes, const std::string& mode)
{
    Image out = planes.front();
    const bool adds = mode == "sum" || mode == "mean";
    if (adds && out.type != "float32")
        out.type = "float64";
    for (std::size_t i = 0; i < out.values.size(); ++i) {
        double& total = out.values[i];
        for (std::size_t k = 1; k < planes.size(); ++k) {
            const double value = planes[k].values[i];
            total = adds ? total + value
                         : (mode == "max" ? std::fmax(total, value) : std::fmin(total, value));
        }
        total /= mode == "mean" ? static_cast<double>(planes.size()) : 1;
    }
    return out;
}

} // namespace reference
