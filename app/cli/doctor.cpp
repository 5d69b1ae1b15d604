#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/machine/checkup.h"
#include "app/report/figures.h"

#include <QJsonArray>
#include <QJsonObject>
#include <fmt/core.h>

namespace slicewise {
namespace {

QJsonObject checkupJson(const Checkup& checkup)
{
    QJsonArray checks;
    for (const Finding& finding : checkup.findings) {
        const bool isSkipped = finding.outcome == Outcome::Skipped;
        checks.append(QJsonObject{
            {"name", QString::fromStdString(finding.name)},
            {"ok", finding.outcome != Outcome::Failed},
            {"skipped", isSkipped},
            {"detail", (isSkipped ? "Skipped. " : "") + QString::fromStdString(finding.detail)},
        });
    }
    return {{"backend", QString::fromStdString(checkup.backend)},
            {"ok", checkup.isOk},
            {"checks", checks}};
}

std::string checkupText(const Checkup& checkup)
{
    constexpr std::array outcomes{"ok", "FAILED", "skipped"};
    std::string text;
    for (const Finding& finding : checkup.findings) {
        text += fmt::format("{:<14}{:<9}{}\n", finding.name,
                            outcomes[static_cast<int>(finding.outcome)], finding.detail);
    }
    return text
           + fmt::format("\nslicewise {} here with the {} back end.\n",
                         checkup.isOk ? "works" : "does not fully work",
                         backendText(checkup.backend));
}

} // namespace

int runDoctor(const Arguments& arguments)
{
    const Checkup checkup = checkMachine(arguments.device);
    if (arguments.json)
        printResult(checkupJson(checkup));
    else
        printResult(checkupText(checkup));
    return checkup.isOk ? 0 : 1;
}

} // namespace slicewise
