#pragma once

#include "app/tracing/watch_session.h"

namespace slicewise {

// While it lives, signals go to the watched program, and slicewise stays to report. There may be
// one at a time.
class SignalRelay {
public:
    explicit SignalRelay(watch::Session& session);
    ~SignalRelay();
    SignalRelay(const SignalRelay&) = delete;
    SignalRelay& operator=(const SignalRelay&) = delete;

    // Whether a signal has come that usually ends a program.
    static bool hasBeenStopped();

private:
    pid_t m_witness;
};

// Ends slicewise by the signal that ended the program, so that a shell sees the same.
void endBySignal(int signal);

} // namespace slicewise
