#include "app/cli/interruption.h"

#include <array>
#include <atomic>
#include <csignal>

namespace slicewise {
namespace {

constexpr std::array signalNumbers{SIGINT, SIGTERM, SIGHUP};
std::atomic<int> received = 0;

void note(int number)
{
    received = number;
    std::signal(number, SIG_DFL);
}

// One that is ignored, as under nohup, stays so.
void handleWith(void (*handler)(int))
{
    for (const int number : signalNumbers) {
        if (std::signal(number, handler) == SIG_IGN)
            std::signal(number, SIG_IGN);
    }
}

} // namespace

Interruption::Interruption()
{
    handleWith(note);
}

Interruption::~Interruption()
{
    handleWith(SIG_DFL);
    if (hasHappened())
        std::raise(received);
}

bool Interruption::hasHappened() const
{
    return received != 0;
}

} // namespace slicewise
