#include "app/cli/signal_relay.h"

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace slicewise {
namespace {

constexpr std::array relayedSignals{SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM};
std::atomic<watch::Session*> relayedTo = nullptr;

// The terminal sends its signals to the program as well, but a hang-up only to a session's leader.
void relay(int signal, siginfo_t* details, void* /*context*/)
{
    const int error = errno;
    const bool hasItToo = details->si_code == SI_KERNEL && signal != SIGALRM
                          && !(signal == SIGHUP && getsid(0) == getpid());
    if (watch::Session* session = relayedTo)
        session->interrupt(hasItToo ? 0 : signal);
    errno = error;
}

// One that is ignored, as under nohup, stays so for both.
void installAction(const struct sigaction& action)
{
    for (const int signal : relayedSignals) {
        if (struct sigaction before{};
            sigaction(signal, nullptr, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signal, &action, nullptr);
    }
}

} // namespace

SignalRelay::SignalRelay(watch::Session& session)
{
    relayedTo = &session;
    struct sigaction action { };
    action.sa_sigaction = relay;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    installAction(action);
}

SignalRelay::~SignalRelay()
{
    installAction({});
    relayedTo = nullptr;
}

void endBySignal(int signal)
{
    const rlimit noCore{}; // A core of slicewise could take the place of the program's.
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace slicewise
