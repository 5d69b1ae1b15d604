#include "tests/support/environment.h"
#include "tests/support/stacks.h"

using namespace slicewise;
using namespace slicewise::test;

namespace {

// Tries every cut between the sorted values.
double otsuBySorting(const Stack& stack)
{
    std::vector<double> values;
    for (const Image& image : stack)
        std::ranges::copy_if(image.values, std::back_inserter(values),
                             [](double value) { return std::isfinite(value); });
    std::ranges::sort(values);
    const long double total = std::accumulate(values.begin(), values.end(), 0.0L);
    long double below = 0;
    long double best = 0;
    double level = values[0];
    for (std::size_t i = 1; i < values.size(); ++i) {
        below += values[i - 1];
        const long double distance = (total - below) / (values.size() - i) - below / i;
        if (const long double variance = distance * distance * i * (values.size() - i);
            values[i] > values[i - 1] && variance > best) {
            best = variance;
            level = values[i - 1];
        }
    }
    return level;
}

Stack above(double level, Stack stack)
{
    for (Image& image : stack) {
        image.type = "uint8";
        for (double& value : image.values)
            value = value > level ? 255 : 0;
    }
    return stack;
}

} // namespace

class TestThreshold : public QObject {
    Q_OBJECT

    std::unique_ptr<Device> m_device;

private slots:
    void initTestCase() { openOrSkip(m_device); }

    void onlyValuesAboveTheLevelPass()
    {
        VERIFY_NO(bitDifference(
            run(*m_device, recipeOf("threshold(-2)"), {parseImage("-3 -2 -1 nan inf")}),
            {parseImage("0 0 255 0 255", "uint8")}));
    }

    // As a float32, 0.1 is a little more than 0.1.
    void theLevelIsNotRoundedToThePixelsType()
    {
        const Stack plane{parseImage("0.1 3e38 -3e38 -inf", "float32")};
        VERIFY_NO(bitDifference(run(*m_device, recipeOf("threshold(0.1)"), plane),
                                {parseImage("255 255 0 0", "uint8")}));
        VERIFY_NO(bitDifference(run(*m_device, recipeOf("threshold(-1e300)"), plane),
                                {parseImage("255 255 255 0", "uint8")}));
        VERIFY_NO(bitDifference(run(*m_device, recipeOf("threshold(1e300)"), plane),
                                {parseImage("0 0 0 0", "uint8")}));
    }

    void colourTurnsToGreyFirst()
    {
        const Stack planes = noise({31, 9, 3, PixelType::UInt8}, 2, 1);
        VERIFY_NO(bitDifference(run(*m_device, recipeOf("threshold(100)"), planes),
                                above(100, run(*m_device, recipeOf("gray"), planes))));
    }

    // Small planes are counted on the host, and large ones where kernels run.
    void otsuIsExactForIntegersOfUpTo16Bits()
    {
        for (const PixelType type :
             {PixelType::UInt8, PixelType::Int8, PixelType::UInt16, PixelType::Int16}) {
            for (const int side : {17, 260}) {
                Stack planes = noise({side, side, 1, type}, 3, side);
                for (double& value : planes[1].values)
                    value = std::trunc(value / 7);
                VERIFY_NO(differenceUnderAnyStrategy(*m_device, recipeOf("threshold(otsu)"), planes,
                                                     above(otsuBySorting(planes), planes)));
            }
        }
    }

    // The values lie far from 0, so that bins over the type's range could not tell them apart.
    void otsuFindsTheGapInWiderTypes()
    {
        for (const PixelType type :
             {PixelType::Float32, PixelType::Float64, PixelType::Int32, PixelType::UInt32}) {
            for (const int side : {17, 260}) {
                Stack planes = noise({side, side, 1, PixelType::Int8}, 2, side);
                for (Image& image : planes) {
                    image.type = pixelTypeNames.nameOf(type);
                    for (double& value : image.values)
                        value =
                            1e6
                            + (value + (value > 90 ? 400 : 0)) * (isInteger(type) ? 1000 : 0.125);
                }
                if (!isInteger(type)) {
                    planes[0].values[3] = NAN;
                    planes[1].values[5] = INFINITY;
                }
                VERIFY_NO(bitDifference(run(*m_device, recipeOf("threshold"), planes, "fastest"),
                                        above(otsuBySorting(planes), planes)));
            }
        }
    }

    void aStackOfOneValueOrOfNoneHasNothingAboveIt()
    {
        for (const Image& plane : {parseImage("7 7", "uint8"), parseImage("-0.3 -0.3"),
                                   parseImage("nan nan", "float32")})
            VERIFY_NO(bitDifference(run(*m_device, recipeOf("threshold"), {plane}),
                                    {parseImage("0 0", "uint8")}));
    }
};

QTEST_GUILESS_MAIN(TestThreshold)
#include "tst_threshold.moc"
