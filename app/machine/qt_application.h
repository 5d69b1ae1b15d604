#pragma once

#include <array>
#include <string>

namespace slicewise {

// malloc makes up to eight arenas for each core, and each keeps what its last thread has freed. The
// threads that compile and read come and go all day, and would fill one arena after another.
// The limit must be set before the first threads start.
void limitHeapArenas();

// Asks for OpenGL 3.3 contexts that share their textures. Call it before making the Qt application.
void requestSharedOpenGl();

// While a guard lives, a failure that Qt calls fatal ends the program with advice and status 1, and
// not by an abort. The guard is for the failures of a platform that no probe can foresee.
class PlatformFailureGuard {
public:
    PlatformFailureGuard();
    ~PlatformFailureGuard();
    PlatformFailureGuard(const PlatformFailureGuard&) = delete;
    PlatformFailureGuard& operator=(const PlatformFailureGuard&) = delete;
};

// Makes Qt's application without the command line, which is ours to interpret.
template <class Application>
Application makeApplication()
{
    static std::string name = "slicewise";
    static std::array<char*, 2> words{name.data()};
    static int count = 1;
    limitHeapArenas();
    requestSharedOpenGl();
    const PlatformFailureGuard guard;
    return Application(count, words.data());
}

} // namespace slicewise
