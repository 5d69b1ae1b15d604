#include "gpu/recipe/step.h"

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

std::size_t Step::indexOf(std::string_view argument) const
{
    const std::vector<Argument>& arguments = m_kind->arguments;
    const auto found = std::ranges::find(arguments, argument, &Argument::name);
    if (found == arguments.end())
        throw std::logic_error(m_kind->name + (" has no argument " + std::string(argument)));
    return found - arguments.begin();
}

} // namespace slicewise
