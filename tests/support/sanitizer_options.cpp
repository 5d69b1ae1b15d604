// Linked into sanitized programs. When a library's thread-local block lies 16 bytes into a page,
// GCC 12's sanitizer reads its bounds from a header that glibc no longer writes, and the leak check
// crashes. Such blocks are still searched for pointers, as the dynamic linker's allocations.

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options()
{
    return "intercept_tls_get_addr=0";
}
