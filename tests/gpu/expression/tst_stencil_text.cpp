#include "gpu/expression/parser.h"
#include "gpu/expression/presets.h"
#include "gpu/recipe/flags.h"
#include "gpu/recipe/plan.h"
#include "gpu/steps/stencil/cuda_source.h"
#include "tests/support/environment.h"

#ifdef SLICEWISE_HAS_CUDA
#include "gpu/cuda/compiler.h"
#endif

#include "tests/support/stencil_cases.h"
#include <fmt/format.h>

using namespace slicewise;
using namespace slicewise::test;

namespace {

StencilSource sourceOf(const std::string& options,
                       const Shape& shape = {9, 9, 1, PixelType::Float32},
                       Kernels kernels = Kernels::Fastest)
{
    return cudaSourceOf(plan(parseRecipe(options), shape).allStages().back(), kernels);
}

} // namespace

class TestStencilText : public QObject {
    Q_OBJECT

private slots:
    void aMistakeIsFoundAtItsPlace_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("begin");
        QTest::addColumn<int>("end");
        QTest::addColumn<QString>("message");
        const auto row = [](const QString& text, int begin, int end, const char* message) {
            QTest::newRow(qPrintable('"' + text.left(30))) << text << begin << end << message;
        };
        row("", 0, 0, "needs an expression");
        row("I(0,0) +", 8, 8, "ends where a value");
        row("2 I(0,0)", 2, 3, "operator is missing");
        row("2*(I(0,0)", 2, 3, "never closed");
        row("I(0,0))", 6, 7, "closes nothing");
        row("I(0)", 3, 4, "I(dy,dx)");
        row("I(0,0,0)", 5, 6, "I(dy,dx)");
        row("2*I", 2, 3, "I(dy,dx)");
        row("(0,5)", 2, 3, "decimal mark");
        row("sine(I(0,0))", 0, 4, "no function sine. Did you mean sin?");
        row("atan(I(0,0), 1)", 0, 4, "Did you mean");
        row("I(row,0)", 2, 5, "cannot depend on row");
        row("max(I(0,0))", 10, 11, "two values");
        row("I(0, 1/2)", 5, 8, "is 0.5");
        row("I(1001,0)", 2, 6, "from -1000 to 1000");
        row("I(0/0,0)", 2, 5, "whole number");
        row("I(I(0,0),0)", 2, 3, "depend on a pixel");
        row("X + I(0,0)", 0, 1, "inside an offset");
        row("J = I(0,0)", 2, 3, "right side");
        row("1e999", 0, 5, "out of range");
        row("2^-1^2", 4, 5, "Add brackets");
        row("1; system(1)", 1, 2, "operator is missing");
        row("1 + \"é\"", 4, 5, "no meaning");
        row("1 + é", 4, 6, "no meaning");
        row(QString(33, '(') + "1" + QString(33, ')'), 32, 33, "32 deep");
        row(QString(2001, '1'), 2000, 2001, "2000 characters");
        row("a+b+c+d+e+f+g+h+i+j+k+l+m+n+o+p+q", 32, 33, "16 parameters");
    }

    void aMistakeIsFoundAtItsPlace()
    {
        QFETCH(QString, text);
        QFETCH(QString, message);
        try {
            parseStencil(text.toStdString(), {}, UnknownNames::StartAtOne);
            QFAIL("It was accepted.");
        } catch (const Mistake& error) {
            VERIFY_CONTAINS(error.what(), message);
            QTEST(static_cast<int>(error.place.begin), "begin");
            QTEST(static_cast<int>(error.place.end), "end");
        }
    }

    void pastedTextMeansTheSame_data()
    {
        QTest::addColumn<QString>("pasted");
        QTest::newRow("MATLAB") << "(I(X,Y)./S + 2.*I(X-S,Y-S).^2);";
        QTest::newRow("spaces") << " ( I ( 0 , 0 )\t/ S\r\n+ 2 * I( -S, -S ) ^ 2 ) ";
        QTest::newRow("typeset") << "(I(0,0)/S\u00A0+ 2\u00D7I(\u2212S,\u2013S)^2)";
        QTest::newRow("numbers") << "(I(+0,-0)/S + .2E+1*I(-S,-S)^2.)";
    }

    void pastedTextMeansTheSame()
    {
        QFETCH(QString, pasted);
        const Stencil plain = parseStencil("(I(0,0)/S + 2*I(-S,-S)^2)", {{"S", 3}});
        Stencil stencil = parseStencil(pasted.toStdString(), {{"S", 3}});
        Recipe recipe = stencilRecipe(stencil, Border::Zero);
        QVERIFY(parseRecipe(optionText(recipe)) == recipe);
        recipe.steps.push_back(recipe.steps[0]); // This has no short form.
        QVERIFY(parseRecipe(optionText(recipe)) == recipe);
        stencil.text = plain.text;
        QVERIFY(stencil == plain);
    }

    void forAnEditorUnknownNamesStartAtOne()
    {
        const Stencil stencil = parseStencil("gain*I(0,step) + eps", {}, UnknownNames::StartAtOne);
        QVERIFY(stencil.parameters
                == std::vector<Stencil::Parameter>({{"gain", 1, false}, {"step", 1, true}}));
    }

    void optionsSayWhatIsWrong_data()
    {
        QTest::addColumn<QString>("message");
        QTest::newRow("--stencil '2*(I(0,0) 3)'")
            << "character 11. An operator is missing before this.\n  2*(I(0,0) 3)\n            ^";
        QTest::newRow("--stencil 'I(0,S)' --param S=0.5") << "whole number";
        QTest::newRow("--stencil 'I(0,0)' --param T=1") << "no such parameter";
        QTest::newRow("--stencil 'I(0,0)*gian'") << "character 8. The name gian is unknown.";
        QTest::newRow("--stencil 'I(i,j)'") << "write I(0,0) for I(i,j)";
        QTest::newRow("--stencil 'I(x-1,y)'") << "The name x is unknown.";
        QTest::newRow("--stencil 's*I(0,0)' --param S=2") << "The parameter is S, and letter case";
        QTest::newRow("--stencil 'I(0,S)' --param S=nan") << "such as S=2";
        QTest::newRow("--param S=1") << "--stencil";
        QTest::newRow("--smooth 0") << "above 0";
        QTest::newRow("--smooth 1e9") << "up to 250";
        QTest::newRow("--pyramid 0") << "from 1 to 32";
    }

    void optionsSayWhatIsWrong()
    {
        QFETCH(QString, message);
        VERIFY_CONTAINS(messageFrom<UsageError>([] { parseRecipe(QTest::currentDataTag()); }),
                        message);
    }

    void aNameWithAValueIsAlwaysThatParameter()
    {
        for (const std::string name : {"eps", "Inf", "nan", "pi", "i", "X", "I", "max"}) {
            const Recipe recipe =
                parseRecipe(fmt::format("--stencil max(I(0,{0}),0) --param {0}=3", name));
            QCOMPARE(recipe.steps[0].find<Stencil>("expression")->offsets.at(0).dx, 3);
            QVERIFY(parseRecipe(optionText(recipe)) == recipe);
        }
    }

    void letterCaseMattersOnlyInParameters()
    {
        const ParameterValues values{{"a", 2}, {"A", 3}};
        const Stencil typed = parseStencil("MAX(Abs(i(0,1)), a*PI) + min(A, NAN)", values);
        const Stencil plain = parseStencil("max(abs(I(0,1)), a*pi) + min(A, NaN)", values);
        QVERIFY(typed.tree == plain.tree && valuesOf(typed) == values);
    }

    void parametersMayComeInAnyOrder()
    {
        const Recipe recipe = parseRecipe("--param S=4 --stencil -I(S/2,T) --param T=-3");
        QVERIFY(recipe.steps[0].find<Stencil>("expression")->offsets.at(0)
                == Stencil::Offset({2, -3, false}));
    }

    void theUsersTextNeverReachesTheCompiler()
    {
        const QString code = sourceOf("--stencil 'asm_volatile * I(0,while1) + 00012.500' --param "
                                      "asm_volatile=1 --param while1=1")
                                 .text.c_str();
        VERIFY_CONTAINS(
            code, "return job.parameters[0] * I(job.offsets[0].dy, job.offsets[0].dx) + 12.5f;");
        QVERIFY(!code.contains("asm") && !code.contains("while"));
    }

    void neitherParametersNorSizesChangeTheCode()
    {
        const std::string options = "--border valid --stencil '(I(0,0)/S + I(-S,-S))/2' --param S=";
        for (const char* value : {"0", "2", "-5"})
            QCOMPARE(sourceOf(options + value, {50, 60, 1, PixelType::Float32}).text,
                     sourceOf(options + "1").text);
    }

    // NVRTC needs no GPU.
    void theCodeCompiles()
    {
#ifdef SLICEWISE_HAS_CUDA
        std::vector<std::string> texts{
            "1e-300*min(exp(S), log(abs(-I(S,1))))^I(1,1) >= max(1e300, -(1 < pi))", "1",
            "min(Inf, NaN) + eps", "max(-Inf, NaN)"};
        for (const StencilPreset& preset : stencilPresets)
            texts.emplace_back(preset.text);
        std::string longest = "I(0,0)";
        while (longest.size() < longestStencil - 20)
            longest += "+I(S," + std::to_string(longest.size() / 10) + ")";
        texts.push_back(longest);
        for (std::size_t i = 0; i < texts.size(); ++i) {
            const Recipe recipe =
                stencilRecipe(parseStencil(texts[i], {}, UnknownNames::StartAtOne),
                              borderNames.entries[i % 4].value);
            const StencilSource source =
                sourceOf(optionText(recipe),
                         {500, 9, i % 5 == 4 ? 3 : 1, pixelTypeNames.entries[i % 8].value},
                         i % 3 == 0 ? Kernels::General : Kernels::Fastest);
            const std::string image = cuda::compileForCard({source.text}, i % 2 ? 75 : 90).image;
            QVERIFY(image.starts_with("\177ELF"));
            for (const char* kernel : {source.kernel, source.quadKernel, source.tableKernel})
                QVERIFY(!kernel || image.find(kernel) != std::string::npos);
        }
        QVERIFY(
            cuda::compileForCard({sourceOf("--stencil 1").text}, 999).image.find(".entry stencil")
            != std::string::npos);
#else
        QSKIP("This needs NVRTC.");
#endif
    }
};

QTEST_GUILESS_MAIN(TestStencilText)
#include "tst_stencil_text.moc"
