#include "app/families/code/crash_guard.h"

#include "app/io/scope_exit.h"
#include "gpu/core/errors.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <fmt/format.h>
#include <mutex>
#include <vector>

namespace evoscope {
namespace {

thread_local sigjmp_buf* crashLanding = nullptr;
std::array<struct sigaction, NSIG> formerActions;

void onCrash(int signal)
{
    if (crashLanding)
        siglongjmp(*crashLanding, signal);
    sigaction(signal, &formerActions[signal], nullptr); // It is our own, and takes its usual course.
    raise(signal);
}

void catchCrashes()
{
    struct sigaction action{};
    action.sa_handler = onCrash;
    action.sa_flags = SA_ONSTACK | SA_NODEFER;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
        sigaction(signal, &action, &formerActions[signal]);
}

/// The handler needs one when the crash is that the thread's own has overflowed.
struct SpareStack {
    std::vector<char> bytes = std::vector<char>(1 << 17);
    stack_t former{};

    SpareStack()
    {
        const stack_t stack{.ss_sp = bytes.data(), .ss_size = bytes.size()};
        sigaltstack(&stack, &former);
    }

    ~SpareStack() { sigaltstack(&former, nullptr); }
};

}

void guarded(const SourceFile& source, const std::function<void()>& work)
{
    static std::once_flag once;
    std::call_once(once, catchCrashes);
    thread_local const SpareStack spare;

    sigjmp_buf landing;
    const ScopeExit leave([] { crashLanding = nullptr; });
    if (const int signal = sigsetjmp(landing, 0))
        throw TaskFailure(fmt::format("{}: the {} crashed ({}). The run is kept up to its last checkpoint.",
                                      source.name(), source.noun(), strsignal(signal)));
    crashLanding = &landing;
    work();
}

void requireNamedInputs(const SourceFile& source, int named, const std::function<void(float*)>& observe)
{
    constexpr float untouched = -0x1.23456p100f;
    std::vector<float> inputs(named + 4096, untouched);
    try {
        guarded(source, [&] { observe(inputs.data()); });
    } catch (const TaskFailure&) { // NOLINT(bugprone-empty-catch): a run reports it.
    }
    while (!inputs.empty() && inputs.back() == untouched)
        inputs.pop_back();
    if (std::ssize(inputs) > named)
        throw InputError(source.name(), 0,
                         fmt::format("observe() writes {} inputs, but inputs names only {}.", inputs.size(), named));
}

}
