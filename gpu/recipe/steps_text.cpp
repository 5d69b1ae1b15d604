#include "gpu/recipe/steps_text.h"

#include "gpu/core/number_text.h"
#include "gpu/core/typed_text.h"
#include "gpu/expression/parser.h"
#include "gpu/recipe/recipe.h"
#include "gpu/recipe/text_file.h"
#include "gpu/recipe/written_steps.h"
#include <filesystem>

namespace slicewise {
namespace {

// Runs read(), and gives what it throws the place of the piece that it was reading.
template <class Read>
auto reading(const Piece& piece, Read read)
{
    try {
        return read();
    } catch (const Mistake& inside) {
        throw Mistake(inside.what(), {piece.place.begin + inside.place.begin,
                                      piece.place.begin + inside.place.end});
    } catch (const UsageError& error) {
        throw Mistake(error.what(), piece.place);
    }
}

const StepKind& kindNamed(const Piece& name)
{
    if (const StepKind* kind = findStepKind(name.text))
        return *kind;
    std::vector<std::string_view> names;
    std::string list;
    for (const StepKind* kind : allStepKinds())
        list.append(list.empty() ? "" : ", ").append(names.emplace_back(kind->name));
    throw Mistake("There is no step \"" + name.text + "\". " + suggestionFor(name.text, names)
                      + "The steps are " + list + ".",
                  name.place);
}

// Finds the argument that each written value is for.
class ArgumentBinder {
public:
    ArgumentBinder(const WrittenStep& written, const StepKind& kind)
        : m_written(written), m_kind(kind), m_given(m_kind.arguments.size())
    {
        for (const WrittenArgument& one : written.arguments) {
            if (one.name)
                bindByName(*one.name, one);
        }
        for (const WrittenArgument& one : written.arguments) {
            if (!one.name)
                bindByPosition(one);
        }
    }

    Step step() const
    {
        Step step(m_kind);
        step.isOn = m_written.isOn;
        for (std::size_t i = 0; i < m_given.size(); ++i) {
            const Argument& argument = m_kind.arguments[i];
            if (!m_given[i]) {
                if (!argument.fallback && !isTaken(i))
                    fail("needs its " + std::string(argument.name) + ": " + argument.expectation()
                             + alternativeTo(i),
                         m_written.name);
                continue;
            }
            const Piece& value = m_given[i]->value;
            if (!m_given[i]->name && partnerOf(i) != i && !suits(i, value))
                fail("needs its " + std::string(argument.name) + ": " + argument.expectation()
                         + alternativeTo(i),
                     value);
            step.set(argument.name, valueFor(argument, value));
            if (!step.applies(argument))
                fail("has a use for " + std::string(argument.name) + " only if "
                         + argument.onlyIf.text,
                     value);
        }
        return step;
    }

private:
    void bindByName(const Piece& name, const WrittenArgument& written)
    {
        const std::vector<Argument>& arguments = m_kind.arguments;
        const auto found = std::ranges::find_if(
            arguments, [&](const Argument& one) { return isWord(name.text, one.name); });
        if (isParameter(name, written.value, found != arguments.end())) {
            m_parameters.push_back(&written);
            return;
        }
        if (found == arguments.end())
            refuseName(name, "argument");
        const std::size_t index = found - arguments.begin();
        if (isTaken(index))
            fail("has its " + std::string(arguments[m_given[index] ? index : partnerOf(index)].name)
                     + " already",
                 name);
        m_given[index] = &written;
    }

    // A parameter may have the name of an argument. It is then the one whose value is a number.
    bool isParameter(const Piece& name, const Piece& value, bool namesArgument) const
    {
        if (std::ranges::none_of(m_kind.arguments, &Argument::hasParameters))
            return false;
        const bool isNumber = reading(value, [&] { return typedNumber(value.text).has_value(); });
        if (m_kind.arguments[0].type == ArgumentType::Kernel) // Only its file knows the names.
            return isNumber || !namesArgument;
        const auto mentionsIt = [&](const WrittenArgument& one) {
            return one.value.text.find(name.text) != std::string::npos;
        };
        return namesArgument ? isNumber && std::ranges::any_of(m_written.arguments, mentionsIt)
                             : isNumber || std::ranges::any_of(m_written.arguments, mentionsIt);
    }

    void bindByPosition(const WrittenArgument& written)
    {
        std::size_t index = 0;
        while (index < m_given.size() && isTaken(index))
            ++index;
        const Piece& value = written.value;
        if (index == m_given.size()) {
            const bool isDigits = value.text.find_first_not_of("0123456789") == std::string::npos;
            fail(std::string(m_given.empty() ? "takes no arguments" : "takes no more arguments")
                     + (isDigits && !m_given.empty()
                            ? ". A comma always separates, so write decimals with a point"
                            : ""),
                 value);
        }
        const std::size_t other = partnerOf(index);
        const bool suitsOther = other != index && !suits(index, value) && suits(other, value);
        m_given[suitsOther ? other : index] = &written;
    }

    bool suits(std::size_t index, const Piece& value) const
    {
        try {
            m_kind.arguments[index].parse(value.text, "");
            return true;
        } catch (const UsageError&) {
            return false;
        }
    }

    Value valueFor(const Argument& argument, const Piece& text) const
    {
        if (argument.type == ArgumentType::Expression)
            return expressionIn(text);
        Value value = reading(text, [&] { return argument.parse(text.text, argument.name); });
        if (auto* kernel = std::get_if<KernelFile>(&value))
            kernel->parameters = parameterValues();
        return value;
    }

    ParameterValues parameterValues() const
    {
        ParameterValues values;
        for (const WrittenArgument* parameter : m_parameters) {
            const Piece& value = parameter->value;
            const auto number = reading(value, [&] { return typedNumber(value.text); });
            if (!number)
                throw Mistake("A parameter needs a number, such as S=2.", value.place);
            if (!values.emplace(parameter->name->text, *number).second)
                fail("has its " + parameter->name->text + " already", *parameter->name);
        }
        return values;
    }

    Value expressionIn(const Piece& text) const
    {
        const ParameterValues values = parameterValues();
        Stencil stencil = reading(text, [&] { return parseStencil(text.text, values); });
        for (const WrittenArgument* parameter : m_parameters) {
            if (!valuesOf(stencil).contains(parameter->name->text))
                refuseName(*parameter->name, "argument or parameter");
        }
        return stencil;
    }

    // The argument's alternative, or else itself.
    std::size_t partnerOf(std::size_t index) const
    {
        if (m_kind.arguments[index].isAlternative)
            return index - 1;
        return index + (index + 1 < m_given.size() && m_kind.arguments[index + 1].isAlternative);
    }

    std::string alternativeTo(std::size_t index) const
    {
        const Argument& other = m_kind.arguments[partnerOf(index)];
        return partnerOf(index) == index
                   ? ""
                   : ". Or give its " + std::string(other.name) + ": " + other.expectation();
    }

    bool isTaken(std::size_t index) const { return m_given[index] || m_given[partnerOf(index)]; }

    [[noreturn]] void refuseName(const Piece& name, const std::string& what) const
    {
        std::vector<std::string_view> names;
        names.reserve(m_kind.arguments.size());
        for (const Argument& argument : m_kind.arguments)
            names.emplace_back(argument.name);
        fail("has no " + what + " \"" + name.text + "\". " + suggestionFor(name.text, names)
                 + "Write it as " + signatureOf(m_kind),
             name);
    }

    [[noreturn]] void fail(const std::string& predicate, const Piece& at) const
    {
        throw Mistake(m_kind.name + (" " + predicate) + ".", at.place);
    }

    const WrittenStep& m_written;
    const StepKind& m_kind;
    std::vector<const WrittenArgument*> m_given; // By argument.
    std::vector<const WrittenArgument*> m_parameters;
};

bool suitsKind(const WrittenStep& written, const StepKind& kind)
{
    try {
        ArgumentBinder(written, kind).step();
        return !written.arguments.empty();
    } catch (const Mistake&) {
        return false;
    }
}

// What is a mistake for planes may be right for the step of the same name for volumes.
Step stepFrom(const WrittenStep& written)
{
    const StepKind& kind = kindNamed(written.name);
    const StepKind* const forVolumes = findStepKind(kind.name + std::string("3"));
    try {
        return ArgumentBinder(written, kind).step();
    } catch (const Mistake& mistake) {
        if (!forVolumes || !suitsKind(written, *forVolumes))
            throw;
        throw Mistake(mistake.what() + std::string(" Did you mean ") + forVolumes->name + "?",
                      mistake.place);
    }
}

std::string withArguments(const char* name, const std::vector<std::string>& arguments)
{
    std::string text = name;
    for (const std::string& argument : arguments)
        text += (&argument == arguments.data() ? "(" : ", ") + argument;
    return arguments.empty() ? text : text + ")";
}

} // namespace

std::vector<Step> parseSteps(const std::string& text, StepOrder order)
{
    std::vector<Step> steps;
    for (const WrittenStep& written : splitIntoSteps(text)) {
        steps.push_back(stepFrom(written));
        if (order == StepOrder::MustRun)
            reading(written.name, [&] { requireMayFollow(steps); });
    }
    return steps;
}

std::string stepText(const Step& step)
{
    std::vector<std::string> arguments;
    std::vector<std::string> parameters;
    for (const Argument& argument : step.kind().arguments) {
        const Value& value = step.value(argument.name);
        const bool leads = &argument == step.kind().arguments.data() || !argument.fallback;
        if (value.index() == 0 || (!leads && value == defaultOf(argument)))
            continue;
        arguments.push_back(
            (leads && !argument.isAlternative ? "" : argument.name + std::string("="))
            + valueText(value));
        for (const Stencil::Parameter& parameter : parametersOf(value))
            parameters.push_back(parameter.name + "=" + valueText(parameter.value));
    }
    arguments.insert(arguments.end(), parameters.begin(), parameters.end());
    return (step.isOn ? "" : "off ") + withArguments(step.kind().name, arguments);
}

std::string stepsText(const std::vector<Step>& steps, const std::string& separator)
{
    std::string text;
    for (const Step& step : steps)
        text += (text.empty() ? "" : separator) + stepText(step);
    return text;
}

std::string kindOfValues(const Recipe& recipe)
{
    std::string kind;
    for (const Step& step : withoutIdleSteps(recipe).steps) {
        const StepTraits traits = step.traits();
        if (traits.effect >= Effect::Measures)
            kind += step.kind().name + std::to_string(static_cast<int>(traits.effect));
        else if (traits.reduction != Reduction::None || traits.mayLoseValues)
            kind += stepText(step);
    }
    return kind;
}

Step exampleOf(const StepKind& kind, const std::optional<Geometry>& input)
{
    return parseSteps(input && kind.exampleFor ? kind.exampleFor(*input) : kind.example).front();
}

std::string signatureOf(const StepKind& kind)
{
    std::vector<std::string> arguments;
    for (const Argument& argument : kind.arguments) {
        const std::string name = argument.name;
        if (argument.isAlternative)
            arguments.back() += " or " + name;
        else if (!argument.fallback)
            arguments.push_back(name);
        else
            arguments.push_back(*argument.fallback ? name + "=" + argument.fallback
                                                   : "[" + name + "]");
    }
    if (std::ranges::any_of(kind.arguments, &Argument::hasParameters))
        arguments.emplace_back("NAME=VALUE...");
    return withArguments(kind.name, arguments);
}

std::vector<Step> readSteps(const std::string& path, StepOrder order)
{
    const std::string text = readTextFile(path, "steps");
    try {
        std::vector<Step> steps = parseSteps(text, order);
        for (Step& step : steps) // A file of steps and its kernels move together.
            step.editKernel([&](KernelFile& kernel) {
                kernel.path = std::filesystem::path(path).parent_path() / kernel.path;
            });
        return steps;
    } catch (const Mistake& mistake) {
        throw UsageError(pointedOut(mistake, '"' + path + '"', text));
    }
}

} // namespace slicewise
