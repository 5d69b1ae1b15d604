#include "app/cli/commands.h"

#include "app/cli/console.h"
#include "gpu/recipe/steps_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <fmt/core.h>

namespace slicewise {
namespace {

QJsonValue defaultAsJson(const Argument& argument)
{
    const Value value = defaultOf(argument);
    if (const auto* number = std::get_if<double>(&value))
        return *number;
    return value.index() == 0 ? QJsonValue() : QString::fromStdString(valueText(value));
}

QJsonObject argumentAsJson(const Argument& argument)
{
    QJsonArray words;
    for (const Word& word : argument.words)
        words.append(QString::fromStdString(std::string(word.name)));
    return {{"name", argument.name},
            {"type", QString::fromStdString(argumentTypeNames.nameOf(argument.type))},
            {"default", defaultAsJson(argument)},
            {"help", argument.help},
            {"takes", QString::fromStdString(argument.expectation())},
            {"words", words},
            {"unit", argument.unit}};
}

std::string stepsAsJson()
{
    QJsonArray steps;
    for (const StepKind* kind : allStepKinds()) {
        QJsonArray arguments;
        for (const Argument& argument : kind->arguments)
            arguments.append(argumentAsJson(argument));
        steps.append(QJsonObject{{"name", kind->name},
                                 {"help", kind->help},
                                 {"example", kind->example},
                                 {"arguments", arguments}});
    }
    return QJsonDocument(QJsonObject{{"steps", steps}}).toJson().toStdString();
}

std::string stepsAsText()
{
    std::string text;
    for (const StepKind* kind : allStepKinds()) {
        text += fmt::format("{}\n    {}\n", signatureOf(*kind), kind->help);
        for (const Argument& argument : kind->arguments)
            text += fmt::format("    {:<11}{}.\n    {:<11}Takes {}.\n", argument.name,
                                argument.help, "", argument.expectation());
        text += "\n";
    }
    return text
           + "Join them with |, as in --steps 'crop(0, 0, 256, 256) | reduce(max) | edges(thin)'\n";
}

std::string stepsAsMarkdown()
{
    std::string text = "| Step | What it does | Arguments |\n| --- | --- | --- |\n";
    for (const StepKind* kind : allStepKinds()) {
        std::string arguments;
        for (const Argument& argument : kind->arguments) {
            arguments += fmt::format("{}`{}`: {}. Takes {}.", arguments.empty() ? "" : "<br>",
                                     argument.name, argument.help, argument.expectation());
        }
        text += fmt::format("| `{}` | {} | {} |\n", signatureOf(*kind), kind->help, arguments);
    }
    return text;
}

} // namespace

int runSteps(const Arguments& arguments)
{
    printResult(arguments.json       ? stepsAsJson()
                : arguments.markdown ? stepsAsMarkdown()
                                     : stepsAsText());
    return 0;
}

} // namespace slicewise
