#include "tests/gpu/steps/keys_cubic.h"
#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

namespace {

// Indices count from 1, and may lie one beyond either end.
double extended(const Image& image, int x, int y, int sample)
{
    const auto beyond = [&](int dx, int dy) {
        return 3 * extended(image, x + dx, y + dy, sample)
               - 3 * extended(image, x + 2 * dx, y + 2 * dy, sample)
               + extended(image, x + 3 * dx, y + 3 * dy, sample);
    };
    if (x < 1 || x > image.width)
        return beyond(x < 1 ? 1 : -1, 0);
    return y < 1 || y > image.height ? beyond(0, y < 1 ? 1 : -1) : image.at(x - 1, y - 1, sample);
}

Image interpolated(const Image& image, const Image& xq, const Image& yq, const std::string& method,
                   double outside)
{
    const auto weight = [&](double distance) {
        return method == "nearest"  ? distance >= -0.5 && distance < 0.5
               : method == "linear" ? std::max(0.0, 1 - std::abs(distance))
                                    : keysCubic(distance);
    };
    const bool isWide = image.type == "float64" || image.type.ends_with("int32");
    Image result(xq.width, xq.height, image.samples, isWide ? "float64" : "float32");
    for (int i = 0; i < std::ssize(result.values); ++i) {
        const double u = xq.values[i / image.samples];
        const double v = yq.values[i / image.samples];
        const bool isInside = u >= 1 && u <= image.width && v >= 1 && v <= image.height;
        double sum = isInside ? 0 : outside;
        for (int y = int(v) - 1; isInside && y <= std::min(int(v) + 2, image.height + 1); ++y) {
            for (int x = int(u) - 1; x <= std::min(int(u) + 2, image.width + 1); ++x)
                sum += weight(u - x) * weight(v - y) * extended(image, x, y, i % image.samples);
        }
        result.values[i] = sum;
    }
    return result;
}

// From a little before the first pixel to a little after the last.
Stack coordinates(int size, PixelType type, int planes, unsigned seed)
{
    Stack stack = noise({53, 29, 1, type}, planes, seed);
    for (Image& image : stack) {
        for (double& value : image.values) {
            value = (size + 1) / 2.0 + value * (size + 1) / 2;
            value = type == PixelType::Float32 ? static_cast<float>(value) : value;
        }
    }
    return stack;
}

Recipe queried(const std::string& arguments, const Stack& xq, const Stack& yq)
{
    return withArray(withArray(recipeOf("interp2(X, Y" + arguments + ")"), "X", xq), "Y", yq);
}

} // namespace

class TestInterp2 : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void coordinatesCountFromOneAndTheEndsAreInside()
    {
        const Recipe recipe = queried("", {parseImage("1 3 1.5 2 0.999 3.001 nan 1")},
                                      {parseImage("1 2 1.5 2 1 1 1 -inf")});
        VERIFY_NO(bitDifference(runAsLane(*m_device, recipe, {}, {parseImage("1 2 3; 5 6 7")}),
                                {parseImage("1 7 3.5 6 nan nan nan nan")}));
    }

    void outsideFillsInButANanCoordinateStaysNan()
    {
        const Recipe recipe =
            queried(", nearest, outside=-7", {parseImage("0 1.5 nan")}, {parseImage("1 1.49 1")});
        VERIFY_NO(bitDifference(runAsLane(*m_device, recipe, {}, {parseImage("1 2; 3 4")}),
                                {parseImage("-7 2 nan")}));
    }

    void aPixelBesideANanKeepsItsValue()
    {
        for (const char* method : {", linear", ", cubic"}) {
            const Recipe recipe = queried(method, {parseImage("1 3 1.5")}, {parseImage("1 1 1")});
            VERIFY_NO(bitDifference(runAsLane(*m_device, recipe, {}, {parseImage("1 nan inf")}),
                                    {parseImage("1 inf nan")}));
        }
    }

    void theCubicIsExactForAParabolaUpToTheEnds()
    {
        const Recipe recipe =
            queried(", cubic", {parseImage("1.5 2.5 3.5")}, {parseImage("1.25 1.25 1.25")});
        VERIFY_NO(differenceBeyond(
            1e-14, runAsLane(*m_device, recipe, {}, {parseImage("1 4 9 16; 5 8 13 20")})[0],
            parseImage("3.25 7.25 13.25")));
    }

    void aRowAndAColumnSpanAGrid()
    {
        const Recipe recipe = queried("", {parseImage("2 1 1", "uint8")}, {parseImage("2; 1.5")});
        VERIFY_NO(bitDifference(runAsLane(*m_device, recipe, {}, {parseImage("1 2; 3 4")}),
                                {parseImage("4 3 3; 3 2 2")}));
    }

    void everyTypeAndMethodIsWithinItsBound()
    {
        unsigned turn = 0;
        for (const auto& type : pixelTypeNames.entries) {
            for (const std::string method : {"nearest", "linear", "cubic"}) {
                ++turn;
                const Image plane = noise({21, 9, turn % 4 == 0 ? 3 : 1, type.value}, 1, turn)[0];
                const Stack xq =
                    coordinates(21, turn % 2 ? PixelType::Float32 : PixelType::Float64, 1, turn);
                const Stack yq = coordinates(9, PixelType::Float32, 1, turn + 99);
                const Image result =
                    runAsLane(*m_device, queried(", " + method + ", 3", xq, yq), {}, {plane})[0];
                const double bound =
                    (needsDouble(type.value) ? 1e-12 : 1e-5) * largestFinite(plane);
                VERIFY_NO(
                    differenceBeyond(bound, result, interpolated(plane, xq[0], yq[0], method, 3)));
            }
        }
    }

    void float64CoordinatesKeepTheirDigitsOnFloat32Planes()
    {
        const Image plane = noise({200000, 3, 1, PixelType::Float32}, 1, 1)[0];
        const Stack xq = coordinates(200000, PixelType::Float64, 1, 2);
        const Stack yq = coordinates(3, PixelType::Float64, 1, 3);
        VERIFY_NO(differenceBeyond(1e-5, runAsLane(*m_device, queried("", xq, yq), {}, {plane})[0],
                                   interpolated(plane, xq[0], yq[0], "linear", NAN)));
    }

    void everyStrategyGivesEachSliceItsOwnCoordinates()
    {
        const Stack planes = noise({21, 9, 1, PixelType::UInt16}, 11, 1);
        const Stack yq = coordinates(9, PixelType::Float32, 1, 3);
        for (const int count : {1, 11}) {
            const Stack xq = coordinates(21, PixelType::Float32, count, 2);
            Stack expected;
            for (int i = 0; i < 11; ++i)
                expected.push_back(
                    runAsLane(*m_device, queried("", {xq[i % count]}, yq), {}, {planes[i]})[0]);
            VERIFY_NO(differenceUnderAnyStrategy(*m_device, queried("", xq, yq), planes, expected));
        }
    }

    void coordinatesOfTwoSizesAreRefused()
    {
        const Recipe recipe = queried("", {ramp(3, 2)}, {ramp(2, 3)});
        VERIFY_CONTAINS(messageFrom<UsageError>([&] {
                            plan(recipe, Shape{5, 5});
                        }),
                        "are 3 x 2 float64 and 2 x 3 float64");
    }
};

QTEST_GUILESS_MAIN(TestInterp2)
#include "tst_interp2.moc"
