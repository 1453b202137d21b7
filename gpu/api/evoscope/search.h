#pragma once

// Evoscope's engine for other programs: find_package(Evoscope), and link Evoscope::engine. This is the one header
// that is installed, and what it declares keeps working in later versions.

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace evoscope {

/// An evolving population. Bad arguments, and a device that fails, throw a std::runtime_error that says why.
class [[gnu::visibility("default")]] Search {
public:
    struct Options {
        std::string algorithm;                       ///< Empty for the usual one.
        std::map<std::string, std::string> settings; ///< The algorithm's, as `evoscope list` shows them.
        std::string device = "auto";
    };

    struct City {
        double x, y;
    };

    /// For the shortest round trip.
    static Search ofTour(const std::vector<City>& cities, const Options& options);

    /// For a network that solves a built-in task.
    static Search ofTask(const std::string& name, const Options& options);

    Search(Search&&) noexcept;
    Search& operator=(Search&&) noexcept;
    ~Search();

    /// Works for some tens of milliseconds. Returns false once the task is solved or the population has converged.
    bool advance();

    long generation() const;
    double best() const;

    /// The best tour, as indices of the cities.
    std::vector<int> route();

    /// The best network's outputs for one step's inputs, from a blank memory.
    std::vector<float> respond(const std::vector<float>& inputs);

private:
    struct Parts;
    explicit Search(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> m_parts;
};

}
