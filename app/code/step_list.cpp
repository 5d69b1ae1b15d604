#include "app/code/step_list.h"

#include "app/report/qt_text.h"
#include "gpu/expression/cuda_types.h"
#include "gpu/recipe/steps_text.h"
#include "gpu/steps/kernel/kernel_text.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace slicewise {
namespace {

using Passed = KernelArgument::Role;

// It then depends on nothing but its own text.
Step selfContained(Step step, PixelType recipeInput)
{
    for (const Argument& argument : step.kind().arguments) {
        if (step.is(argument.name, "same"))
            step.set(argument.name, pixelTypeNames.nameOf(recipeInput));
    }
    if (const char* argument = step.traits().wholeStackArgument)
        step.set(argument, step.kind().prepass.value(step.findings.begin()->second));
    return step;
}

std::string safeFileName(const std::string& name)
{
    static const QRegularExpression unsafe("[^A-Za-z0-9_.-]|^[.-]");
    return qt(name).replace(unsafe, "_").toStdString();
}

// The file is included inside a namespace, where the headers that it includes must already be
// known.
std::string includesIn(const std::string& text)
{
    static const QRegularExpression include(R"(^[ \t]*#[ \t]*include[ \t]*[<"]([\w./]+)[>"])",
                                            QRegularExpression::MultilineOption);
    std::string lines;
    for (const QRegularExpressionMatch& match : include.globalMatch(qt(text)))
        lines += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n",
                             match.captured(1).toStdString());
    return lines;
}

class StepLister {
public:
    StepLister(const Recipe& recipe, const Plan& plan, const Strategy& strategy, Blanks& blanks)
        : m_recipe(recipe), m_strategy(strategy), m_blanks(blanks)
    {
        const std::vector<Stage> stages = plan.allStages();
        blanks.setIf("hasSeveralKernels", std::ranges::count_if(recipe.steps, [](const Step& step) {
                                              return step.kernel() != nullptr;
                                          }) > 1);
        for (int i = 0; i < std::ssize(recipe.steps); ++i) {
            const auto own = std::ranges::find_if(stages, [i](const Stage& stage) {
                return stage.step == i && stage.as<UsersKernelOp>();
            });
            if (own != stages.end())
                addKernel(*own);
            else if (std::ranges::count(stages, i, &Stage::step) > 0)
                addBuiltIn(selfContained(recipe.steps[i], plan.input().type));
        }
        endGroup();
        if (m_lines[0].empty())
            throw UsageError(
                "The recipe changes nothing in these planes, so there is no code to write.");

        blanks.setIf("hasKernels", !files.empty());
        blanks.setIf("hasLaterSteps", !m_lines[1].empty());
        blanks.values["STEPS"] = fmt::format("{}", fmt::join(m_lines[0], "\n"));
        blanks.values["LATER_STEPS"] = fmt::format("{}", fmt::join(m_lines[1], "\n"));
        blanks.values["DECLARATIONS"] = fmt::format("{}", fmt::join(m_declarations, "\n"));
        blanks.values["RECIPE"] = stepsText(m_shown);
        std::string& sources = blanks.values["KERNEL_SOURCES"];
        for (const auto& [path, text] : files)
            sources += path.starts_with("kernels/") ? "" : " " + path;
    }

    ProjectFiles files;

private:
    // The library keeps a reduction together with what follows it, and a pyramid with its
    // conversion.
    void addBuiltIn(const Step& step)
    {
        const Recipe group{m_group};
        if (m_isAfterTotal && step.traits().reduction != Reduction::None)
            throw UsageError("There is no code for a kernel that stands between two reductions. "
                             "Put it before the first or after the last.");
        if (!m_strategy.fused && !group.reduces() && group.levels() == 1)
            endGroup();
        m_group.push_back(step);
        m_shown.push_back(step);
    }

    void endGroup()
    {
        if (m_group.empty())
            return;
        const Recipe group{std::exchange(m_group, {})};
        std::vector<std::string> arrays;
        for (const auto& [name, array] : m_recipe.arrays) {
            if (group.reads(name))
                arrays.push_back(name);
        }
        addLine(fmt::format("std::make_unique<BuiltIn>({}{})",
                            stringLiteral(stepsText(group.steps)),
                            arrays.empty() ? "" : ", std::vector<ArrayPlace>" + placesOf(arrays)),
                arrays);
        m_isAfterTotal = m_isAfterTotal || group.reduces();
    }

    void addKernel(const Stage& stage)
    {
        const UsersKernelOp& op = *stage.as<UsersKernelOp>();
        Step step = m_recipe.steps[stage.step];
        if (stage.in.type != op.stepInput) {
            addBuiltIn(parseSteps("convert(" + pixelTypeNames.nameOf(stage.in.type) + ")")[0]);
            m_shown.pop_back();
        }
        endGroup();

        const int number = stage.step + 1;
        std::string file = safeFileName(op.fileName);
        if (const auto same = files.find("kernels/" + file);
            same != files.end() && same->second != op.source->text)
            file.insert(0, std::to_string(number) + "_");
        step.editKernel([&](KernelFile& kernel) { kernel.path = "kernels/" + file; });
        m_shown.push_back(step);
        files["kernels/" + file] = op.source->text;
        files[fmt::format("step_{}.cu", number)] = launcherOf(stage, file, number);
        m_declarations.insert(fmt::format(
            "std::unique_ptr<Step> makeStep{}(std::vector<ArrayPlace> arrays);", number));

        addTransposition();
        addLine(fmt::format("makeStep{}({})", number, placesOf(step.arrayNames())),
                step.arrayNames());
        addTransposition();
    }

    void addTransposition()
    {
        if (!m_recipe.isTransposed)
            return;
        files["transpose.cu"] = filledIn("transpose.cu", {});
        m_declarations.insert("std::unique_ptr<Step> makeTransposition();");
        addLine("makeTransposition()", {});
    }

    std::string launcherOf(const Stage& stage, const std::string& file, int number) const
    {
        const UsersKernelOp& op = *stage.as<UsersKernelOp>();
        std::vector<std::string> arguments;
        int arrays = 0;
        for (const UsersKernelOp::Bound& bound : op.arguments) {
            const std::string type = cudaTypeOf(bound.type);
            const Passed role = bound.argument.role;
            arguments.push_back(
                fmt::format("                /* {} */ ", bound.argument.name)
                + (role == Passed::Input    ? fmt::format("planeAt<const {}>(call.input, i)", type)
                   : role == Passed::Output ? fmt::format("planeAt<{}>(call.outputs[0], i)", type)
                   : role == Passed::Slice  ? "call.indices[i]"
                   : role == Passed::Array
                       ? fmt::format("arrayAt(call.arrays[{}], i)", arrays++)
                       : fmt::format("static_cast<{}>({})", type, valueText(bound.value))));
        }
        Blanks own = m_blanks;
        own.setIf("takesArrays", arrays > 0);
        own.values = {
            {"FILE", file},
            {"INCLUDES", includesIn(op.source->text)},
            {"NAMESPACE", fmt::format("step{}", number)},
            {"MAKER", fmt::format("makeStep{}", number)},
            {"TYPES", kernelHeaderFor(op.stepInput)},
            {"FUNCTION", op.source->function},
            {"OUTPUT_TYPE", typeConstantOf(stage.out.type)},
            {"BLOCK", fmt::format("{}, {}", op.source->blockWidth, op.source->blockHeight)},
            {"ARGUMENTS", fmt::format("{}", fmt::join(arguments, ",\n"))}};
        return filledIn("users_step.cu", own);
    }

    // A slice's own planes come before those of its arrays.
    std::string placesOf(const std::vector<std::string>& names) const
    {
        std::vector<std::string> places;
        for (const std::string& name : names) {
            const bool isConstant = !m_recipe.arrays.at(name).planes->isStreamed();
            const std::vector<std::string> alike = arraysOf(m_recipe, isConstant);
            places.push_back(
                fmt::format("{{{}, {}}}", isConstant,
                            std::ranges::find(alike, name) - alike.begin() + !isConstant));
        }
        return fmt::format("{{{}}}", fmt::join(places, ", "));
    }

    void addLine(const std::string& making, const std::vector<std::string>& arrays)
    {
        m_lines[m_isAfterTotal].push_back(fmt::format("    steps.push_back({});{}{}", making,
                                                      arrays.empty() ? "" : " // It reads ",
                                                      fmt::join(arrays, ", ")));
    }

    const Recipe& m_recipe;
    const Strategy& m_strategy;
    Blanks& m_blanks;
    std::vector<Step> m_group; // Built-in steps that go to the library as one text.
    std::vector<Step> m_shown;
    bool m_isAfterTotal = false;
    std::array<std::vector<std::string>, 2> m_lines; // For each slice, and after the total.
    std::set<std::string> m_declarations;
};

} // namespace

std::vector<std::string> arraysOf(const Recipe& recipe, bool areConstant)
{
    std::vector<std::string> names;
    for (const auto& [name, array] : recipe.arrays) {
        if (recipe.reads(name) && array.planes->isStreamed() != areConstant)
            names.push_back(name);
    }
    return names;
}

ProjectFiles describeSteps(const Recipe& recipe, const Plan& plan, const Strategy& strategy,
                           Blanks& blanks)
{
    return StepLister(recipe, plan, strategy, blanks).files;
}

std::string typeConstantOf(PixelType type)
{
    return "SLICEWISE_" + qt(pixelTypeNames.nameOf(type)).toUpper().toStdString();
}

} // namespace slicewise
