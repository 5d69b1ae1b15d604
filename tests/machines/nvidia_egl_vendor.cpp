// Preloaded, this makes any EGL call itself NVIDIA's, which is all that Qt goes by.

#include <dlfcn.h>

extern "C" const char* eglQueryString(void* display, int name)
{
    constexpr int vendor = 0x3053;
    const auto real = reinterpret_cast<decltype(&eglQueryString)>(dlsym(RTLD_NEXT, __func__));
    return name == vendor ? "NVIDIA" : real(display, name);
}
