// libFuzzer's entry. SLICEWISE_FUZZ names the target.

#include "tests/fuzz/targets.h"

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's own name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    using namespace slicewise::test;
    static const char* const name = std::getenv("SLICEWISE_FUZZ");
    static const FuzzTarget target = fuzzTargets.at(name ? name : "");
    feed(target, {data, size});
    return 0;
}
