#pragma once

namespace slicewise {

// While it lives, Ctrl+C and the like only raise a flag, so that the work can clean up. When it
// goes, the signal takes its course. A second one does so at once.
class Interruption {
public:
    Interruption();
    ~Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;

    bool hasHappened() const;
};

} // namespace slicewise
