#include "app/cli/signal_relay.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace slicewise {
namespace {

constexpr std::array relayedSignals{SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM};
std::atomic<watch::Session*> relayedTo = nullptr;
std::atomic<bool> isStopped = false;

// A signal that was sent to the whole process group, as the terminal's are, has reached the program
// already. Nothing in a signal tells that, so a second process in the group notes what it gets.
using Sightings = std::array<std::atomic<bool>, NSIG>;
Sightings* witnessed = nullptr;

[[noreturn]] void bearWitness(pid_t parent)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    prctl(PR_SET_NAME, "signal-witness");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    closefrom(0);
    while (getppid() == parent) {
        if (const int signal = sigwaitinfo(&all, nullptr); signal > 0)
            (*witnessed)[signal] = true;
    }
    _exit(0);
}

// If there can be no witness, every signal is passed on.
pid_t startWitness()
{
    static void* const shared =
        mmap(nullptr, sizeof(Sightings), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return -1;
    witnessed = static_cast<Sightings*>(shared);
    const pid_t parent = getpid();
    const pid_t witness = fork();
    if (witness == 0)
        bearWitness(parent);
    return witness;
}

void relay(int signal)
{
    constexpr int millisecondsForWitness = 100;
    const int error = errno;
    bool hasItToo = false;
    for (int i = 0; witnessed && !hasItToo && i < millisecondsForWitness; ++i) {
        poll(nullptr, 0, 1);
        hasItToo = (*witnessed)[signal].exchange(false);
    }
    if (watch::Session* session = relayedTo) {
        if (signal != SIGUSR1 && signal != SIGUSR2 && signal != SIGALRM) {
            isStopped = true;
            session->interrupt();
        }
        if (!hasItToo)
            session->send(signal);
    }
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

SignalRelay::SignalRelay(watch::Session& session) : m_witness(startWitness())
{
    relayedTo = &session;
    struct sigaction action { };
    action.sa_handler = relay;
    action.sa_flags = SA_RESTART;
    installAction(action);
}

SignalRelay::~SignalRelay()
{
    installAction({});
    relayedTo = nullptr;
    if (m_witness > 0 && kill(m_witness, SIGKILL) == 0)
        waitpid(m_witness, nullptr, 0);
}

bool SignalRelay::hasBeenStopped()
{
    return isStopped;
}

void endBySignal(int signal)
{
    const rlimit noCore{}; // A core of slicewise could take the place of the program's.
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

} // namespace slicewise
