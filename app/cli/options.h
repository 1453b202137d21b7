#pragma once

#include "app/cli/command.h"
#include "app/families/request.h"
#include "app/runs/run_link.h"

// Groups of options that several commands share.
namespace evoscope {

struct SettingOptions {
    std::vector<std::string> assignments;

    void declare(Arguments& arguments);
    Settings settings() const;
};

struct DeviceOptions {
    std::string name = "auto";
    std::string threads;

    void declare(Arguments& arguments);
    DeviceRequest request() const;
};

struct ComputerOptions {
    std::string host;
    std::string via;

    void declare(Arguments& arguments);
    Computer computer() const { return Computer::of(host, via); }
};

struct StopOptions {
    std::string generations;
    std::string evaluations;
    std::string episodes;
    std::string steps;
    std::string seconds;
    std::string target;

    void declare(Arguments& arguments);
    Settings settings() const;
};

struct TrustOption {
    bool isGiven = false;

    void declare(Arguments& arguments);
    Trust trust() const { return Trust(isGiven); }
};

struct BestOption {
    std::vector<std::string> paths;

    void declare(Arguments& arguments);
};

struct PlacesOption {
    std::string text;

    void declare(Arguments& arguments);
    int count() const;
};

/// What `run`, `sweep` and `tune` share.
struct RunOptions {
    std::string algorithm, config, seed;
    SettingOptions settings;
    DeviceOptions device;
    StopOptions stop;
    TrustOption trust;

    void declare(Arguments& arguments);
    Request request(const std::string& input, const Path& output = {}) const;
};

/// Throws an InputError unless `-o` is empty, or names a file that may be written.
void requireNewRunFile(const Path& output, bool mayReplace, const std::vector<std::string>& inputs);

/// Throws an InputError that names the option.
i64 wholeNumber(const std::string& option, const std::string& text, double low, double high);

}
