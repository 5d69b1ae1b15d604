#pragma once

#include "tests/support/environment.h"
#include "tests/support/files.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <sys/wait.h>

namespace slicewise::test {

struct Finished {
    int status;
    QString output;
    QString errors;

    QJsonObject json() const { return QJsonDocument::fromJson(output.toUtf8()).object(); }
};

// Runs a line of shell in a folder. In it, slicewise is the real program on the back end under
// test, and there is no display unless the line says DISPLAY=$TEST_DISPLAY.
inline Finished shell(const std::string& folder, const QString& line)
{
    const Folder scratch;
    const QString backend = QString::fromStdString(backendNames.nameOf(backendUnderTest()));
    const QString script = "exec >\"$SCRATCH/output\" 2>\"$SCRATCH/errors\"\n"
                           "TEST_DISPLAY=$DISPLAY\n"
                           "unset DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM\n"
                           "cd \"$FOLDER\" || exit\n"
                           "slicewise() { command slicewise \"$@\" --backend "
                           + backend + "; }\n" + line;
    scratch.write("script", script.toUtf8());
    qputenv("FOLDER", folder.c_str());
    qputenv("SCRATCH", scratch.path("").c_str());
    // Not QProcess, whose way of forking crashes under compute-sanitizer.
    const int status = std::system("bash \"$SCRATCH/script\"");
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, contentsOf(scratch.path("output")),
            contentsOf(scratch.path("errors"))};
}

} // namespace slicewise::test
