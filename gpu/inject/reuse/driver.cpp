#include "gpu/inject/reuse/driver.h"

#include <dlfcn.h>

namespace slicewise::watch {

Dlsym realDlsym() noexcept
{
    static const auto real = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
    return real;
}

void* driverSymbol(const char* name)
{
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    return driver ? realDlsym()(driver, name) : nullptr;
}

} // namespace slicewise::watch
