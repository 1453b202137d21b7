#include "app/cli/terminal.h"

#include "app/service/summary.h"

#include <atomic>
#include <csignal>
#include <fmt/format.h>
#include <sys/eventfd.h>
#include <unistd.h>

namespace evoscope {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<std::time_t> firstInterrupt = 0;

constexpr const char* clearLine = "\r\033[K";

/// A person sees seven digits of a fraction, and a script that reads the output gets all of them.
std::string textOfValue(const Json& value)
{
    if (value.is_number_float() && std::isfinite(value.get<double>()) && isatty(STDOUT_FILENO))
        return std::abs(value.get<double>()) < 1e6 ? fmt::format("{:.7g}", value.get<double>())
                                                   : toText(std::round(10 * value.get<double>()) / 10);
    return value.is_string() ? value.get<std::string>() : toText(value);
}

}

void printError(const std::string& text)
{
    std::fputs(text.c_str(), stderr);
}

void complain(const std::string& message)
{
    printError(fmt::format("{}evoscope: {}\n", isatty(STDERR_FILENO) ? clearLine : "", message));
}

int interruptDescriptor()
{
    static const int descriptor = eventfd(0, EFD_CLOEXEC);
    return descriptor;
}

void catchInterrupts()
{
    interruptDescriptor();
    struct sigaction action{};
    action.sa_handler = [](int signal) {
        // A task that never returns cannot be waited for. The file is whole at every moment.
        if (interrupted && signal == SIGINT && std::time(nullptr) > firstInterrupt + 1)
            _exit(128 + SIGINT);
        if (!interrupted.exchange(true))
            firstInterrupt = std::time(nullptr);
        eventfd_write(interruptDescriptor(), 1);
    };
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        sigaction(signal, &action, nullptr);
}

bool wasInterrupted()
{
    return interrupted;
}

ProgressBar::ProgressBar(const StopRules& rules)
    : m_rules(rules), m_isTerminal(isatty(STDERR_FILENO)), m_gap(m_isTerminal ? 0.1 : 2)
{
}

ProgressBar::~ProgressBar()
{
    if (m_isTerminal)
        std::fputs(clearLine, stderr);
}

void ProgressBar::show(const Manifest& manifest, const std::string& activity)
{
    if (m_sinceShown.seconds() < m_gap)
        return;
    m_sinceShown.restart();
    const std::string facts = fmt::format(
        "{}{}, {:.1f} s", activity.empty() ? fmt::format("generation {}", manifest.generations) : lowercase(activity),
        std::isnan(manifest.best) ? "" : fmt::format(", best {:.10g}", manifest.best), manifest.seconds);
    if (!m_isTerminal) {
        printError(facts + '\n');
        m_gap = std::min(1.5 * m_gap, 60.0);
        return;
    }

    constexpr int width = 20;
    double share = -1;
    const auto include = [&](double used, auto budget) {
        share = budget ? std::fmax(share, used / double(*budget)) : share;
    };
    include(double(manifest.generations), m_rules.generations);
    include(double(manifest.evaluations), m_rules.evaluations);
    include(manifest.episodes, m_rules.episodes);
    include(manifest.steps, m_rules.steps);
    include(manifest.seconds - manifest.rulesFrom, m_rules.seconds);
    std::string bar(width, ' ');
    if (share >= 0)
        std::fill_n(bar.begin(), int(std::min(share, 1.0) * width), '=');
    else
        std::fill_n(bar.begin() + std::abs(m_frame++ % (2 * width - 6) - (width - 3)), 3, '=');
    printError(fmt::format("{}[{}] {}", clearLine, bar, facts));
}

void printKeys(const Json& keys, bool asJson)
{
    if (asJson) {
        fmt::print("{}\n", toText(keys));
    } else {
        for (const auto& [key, value] : keys.items())
            fmt::print("{:<12} {}\n", key, textOfValue(value));
    }
    std::fflush(stdout);
}

void printSummary(const Manifest& manifest, const Path& file, bool asJson, bool isRunning, const Json& more)
{
    Json json = summaryOf(manifest, file, isRunning, more);
    if (!asJson) {
        const RunSegment& segment = manifest.segments.back();
        json["device"] = segment.device + " (" + segment.deviceName + ")";
        if (isRunning)
            json["stopped"] = "no, still running";
        for (const char* key : {"device_name", "running", "version", "settings"})
            json.erase(key);
        for (const char* count : {"episodes", "steps"}) {
            if (std::isnan(json[count].get<double>()))
                json.erase(count);
        }
    }
    printKeys(json, asJson);
}

}
