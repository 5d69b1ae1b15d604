#include "app/cli/console.h"

#include "gpu/core/descriptor.h"
#include "gpu/core/error.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <cstdio>

namespace slicewise {
namespace {

constexpr const char* eraseLine = "\r\033[K";

} // namespace

void printResult(const std::string& text)
{
    if ((std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) && errno != EPIPE)
        throw OutputError("Could not write to standard output: " + lastSystemError() + ".");
}

void printResult(const QJsonObject& json)
{
    printResult(QJsonDocument(json).toJson().toStdString());
}

void printMessage(const std::string& sentence)
{
    std::fprintf(stderr, "slicewise: %s\n", sentence.c_str());
}

void printWarnings(const StackInfo& info)
{
    for (const std::string& warning : info.warnings)
        printMessage("warning: " + warning);
}

void printFallback(const std::string& reason)
{
    if (!reason.empty())
        printMessage("Using the CPU back end. " + reason);
}

std::unique_ptr<Device> openDeviceAloud(DeviceChoice choice)
{
    OpenedDevice opened = openDevice(choice);
    printFallback(opened.fallbackReason);
    return std::move(opened.device);
}

ProgressLine::~ProgressLine()
{
    if (m_isShown)
        std::fputs(eraseLine, stderr);
}

bool ProgressLine::isDue() const
{
    return secondsSince(m_shownAt) > 0.2 && isatty(STDERR_FILENO);
}

void ProgressLine::show(const std::string& text)
{
    std::fprintf(stderr, "%s%s", eraseLine, text.c_str());
    m_shownAt = Clock::now();
    m_isShown = true;
}

} // namespace slicewise
