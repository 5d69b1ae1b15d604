#pragma once

#include "tests/support/environment.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace slicewise::test {

struct Finished {
    int status = -1; // For a crash too.
    QString output;
    QString errors;

    QJsonObject json() const { return QJsonDocument::fromJson(output.toUtf8()).object(); }
};

// Runs a line of shell in a folder. In it, slicewise is the real program on the back end under
// test, and there is no display unless the line says DISPLAY=$TEST_DISPLAY.
inline Finished shell(const std::string& folder, const QString& line)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("TEST_DISPLAY", environment.value("DISPLAY"));
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(name);
    const QString backend = QString::fromStdString(backendNames.nameOf(backendUnderTest()));
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(folder));
    process.start("bash", {"-c", "slicewise() { command slicewise \"$@\" --backend " + backend
                                     + "; }; " + line});
    if (!process.waitForFinished(120'000) || process.exitStatus() != QProcess::NormalExit)
        return {};
    return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace slicewise::test
