#include "gpu/recipe/step.h"
#include "gpu/expression/parser.h"

#include <stdexcept>

namespace slicewise {

const StepKind* findStepKind(std::string_view name)
{
    for (const StepKind* kind : allStepKinds()) {
        if (isWord(name, kind->name) || (*kind->synonym && isWord(name, kind->synonym)))
            return kind;
    }
    return nullptr;
}

Value defaultOf(const Argument& argument)
{
    return argument.fallback && *argument.fallback
               ? argument.parse(argument.fallback, argument.name)
               : Value();
}

Step::Step(const StepKind& kind) : m_kind(&kind)
{
    for (const Argument& argument : kind.arguments)
        m_values.push_back(defaultOf(argument));
}

Step& Step::set(std::string_view argument, Value value)
{
    const std::vector<Argument>& arguments = m_kind->arguments;
    const std::size_t index = indexOf(argument);
    m_values[index] = std::move(value);
    if (arguments[index].isAlternative)
        m_values[index - 1] = {};
    if (index + 1 < arguments.size() && arguments[index + 1].isAlternative)
        m_values[index + 1] = {};
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (!applies(arguments[i]))
            m_values[i] = defaultOf(arguments[i]);
    }
    return *this;
}

bool Step::applies(const Argument& argument) const
{
    return !argument.onlyIf.holds || argument.onlyIf.holds(*this);
}

bool Step::is(std::string_view argument, std::string_view word) const
{
    const auto* own = find<std::string>(argument);
    return own && *own == word;
}

std::vector<std::string> Step::arrayNames() const
{
    std::vector<std::string> names;
    for (std::size_t i = 0; i < m_values.size(); ++i) {
        if (const auto* stencil = std::get_if<Stencil>(&m_values[i]))
            names = stencil->arrays;
        else if (m_kind->arguments[i].type == ArgumentType::Array)
            names.push_back(valueText(m_values[i]));
    }
    if (kernel()) {
        for (const KernelArgument& array : kernel()->arguments(KernelArgument::Role::Array))
            names.push_back(array.name);
    }
    return names;
}

std::vector<Stencil::Parameter> Step::parameters() const
{
    if (!kernel())
        return m_values.empty() ? std::vector<Stencil::Parameter>() : parametersOf(m_values[0]);
    std::vector<Stencil::Parameter> all;
    for (const KernelArgument& own : kernel()->arguments(KernelArgument::Role::Parameter)) {
        const bool isWhole = isInteger(own.type.fixed);
        all.push_back({own.name,
                       Extras{.parameters = &kernel()->parameters}.parameter(
                           own.name, own.fallback.value_or(1)),
                       isWhole});
    }
    return all;
}

void Step::setParameter(const std::string& name, double value)
{
    const std::vector<Stencil::Parameter> all = parameters();
    if (std::ranges::count(all, name, &Stencil::Parameter::name) == 0)
        return;
    editKernel([&](KernelFile& own) {
        if (std::ranges::find(all, name, &Stencil::Parameter::name)->isWhole
            && value != std::trunc(value))
            throw UsageError("The kernel takes " + name + " as a whole number.");
        own.parameters[name] = value;
    });
    if (auto* stencil = std::get_if<Stencil>(m_values.data())) {
        ParameterValues values = valuesOf(*stencil);
        values[name] = value;
        *stencil = parseStencil(stencil->text, values);
    }
}

const KernelFile* Step::kernel() const
{
    return m_values.empty() ? nullptr : std::get_if<KernelFile>(m_values.data());
}

void Step::editKernel(const std::function<void(KernelFile&)>& edit)
{
    if (kernel())
        edit(std::get<KernelFile>(m_values[0]));
}

bool Step::needsPrepass() const
{
    const auto isOpen = [this](const auto& ofChannel) {
        return m_kind->prepass.needsAnotherPass
               && m_kind->prepass.needsAnotherPass(ofChannel.second);
    };
    return isOn && traits().wholeStackArgument
           && (findings.empty() || std::ranges::any_of(findings, isOpen));
}

std::size_t Step::indexOf(std::string_view argument) const
{
    const std::vector<Argument>& arguments = m_kind->arguments;
    const auto found = std::ranges::find(arguments, argument, &Argument::name);
    if (found == arguments.end())
        throw std::logic_error(m_kind->name + (" has no argument " + std::string(argument)));
    return found - arguments.begin();
}

} // namespace slicewise
