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

namespace api {

/// A run of any problem, as the command line makes it. It throws as a Search does.
class [[gnu::visibility("default")]] Run {
public:
    /// `input` is a file or a built-in name. The settings may hold stopping rules, such as `seconds`. Without an
    /// `output`, which is a new .evo file, the run is not kept.
    static Run start(const std::string& input, const Search::Options& options, const std::string& output = {});

    /// Goes on with a stored run, in its own file. One that holds a user's code needs `trustsCode`.
    static Run resume(const std::string& path, const Search::Options& options, bool trustsCode = false);

    /// Reads a stored run, without running any of its code.
    static Run load(const std::string& path);

    Run(Run&&) noexcept;
    Run& operator=(Run&&) noexcept;
    ~Run();

    /// Works for some tens of milliseconds. Once a stopping rule is met, it finishes the run and returns false.
    bool advance();

    long generation() const;
    double best() const;

    /// Ends the run where it is, and completes its file. The functions below do that first.
    void finish();

    /// The JSON object that `evoscope run --json` prints.
    std::string summary();

    /// Each column has a number for each generation.
    std::map<std::string, std::vector<double>> history();

    /// As `--best` does. The extension chooses the format, which cannot be a picture.
    void exportSolution(const std::string& path);

    /// The numbers behind a view, such as `front`, as a .csv file.
    void exportView(const std::string& path, const std::string& view);

private:
    struct Parts;
    explicit Run(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> m_parts;
};

}

}
