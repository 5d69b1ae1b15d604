#pragma once

#include "app/io/plane_source.h"
#include "gpu/backends/backends.h"
#include "gpu/core/reading.h"

class QJsonObject;

namespace slicewise {

// To standard output. Throws OutputError if that fails, unless its reader has only left early.
void printResult(const std::string& text);
void printResult(const QJsonObject& json);

// To standard error.
void printMessage(const std::string& sentence);
void printWarnings(const StackInfo& info);

// Nothing if there is no reason.
void printFallback(const std::string& reason);

// Says so if it falls back to the CPU.
std::unique_ptr<Device> openDeviceAloud(DeviceChoice choice);

// One line on a terminal, rewritten as the work goes on and erased at its end.
class ProgressLine {
public:
    ~ProgressLine();
    bool isDue() const;
    void show(const std::string& text);

private:
    Clock::time_point m_shownAt = Clock::now();
    bool m_isShown = false;
};

} // namespace slicewise
