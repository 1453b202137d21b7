#pragma once

#include "app/commands/command.h"
#include "app/session/request.h"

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

struct StopOptions {
    std::string generations;
    std::string seconds;
    std::string target;

    void declare(Arguments& arguments);
    Settings settings() const;
};

/// Throws an InputError that names the option.
i64 wholeNumber(const std::string& option, const std::string& text, double low, double high);

}
