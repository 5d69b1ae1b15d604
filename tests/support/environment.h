#pragma once

#include "gpu/backends/backends.h"

#include <QTest>

namespace slicewise::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool isSanitized = true;
#else
inline constexpr bool isSanitized = false;
#endif

// A suite that serves both back ends runs once for each, with SLICEWISE_TEST_BACKEND set.
inline Backend backendUnderTest()
{
    return qgetenv("SLICEWISE_TEST_BACKEND") == "cuda" ? Backend::Cuda : Backend::Cpu;
}

// For initTestCase(). Without a GPU it skips the whole test, or fails it if one is required.
inline void openOrSkip(std::unique_ptr<Device>& device, Backend backend = backendUnderTest())
{
    try {
        device = openDevice(backend).device;
    } catch (const std::exception& error) {
        if (qgetenv("SLICEWISE_REQUIRE_GPU") == "1")
            QFAIL(error.what());
        QSKIP(QByteArray("No GPU: ") + error.what());
    }
}

// For initTestCase().
inline void requireCorpus()
{
    if (qEnvironmentVariableIsEmpty("SLICEWISE_CORPUS"))
        QSKIP("No corpus: SLICEWISE_CORPUS is not set.");
}

inline std::string corpusFile(const QString& name)
{
    return (qEnvironmentVariable("SLICEWISE_CORPUS") + "/" + name).toStdString();
}

// The message of the Error that action throws, or nothing.
template <class Error, class Action>
QString messageFrom(Action action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace slicewise::test

#define VERIFY_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        const QString& whole = (text);                                                             \
        QVERIFY2(whole.contains(part), qPrintable('"' + whole + "\" lacks \"" + (part) + '"'));    \
    } while (false)
