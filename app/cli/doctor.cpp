#include "app/cli/command.h"
#include "app/io/json.h"
#include "gpu/core/devices.h"
#include "gpu/core/errors.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

Json examine(const DeviceInfo& device)
{
    Json json{{"id", device.id()},
              {"name", device.name},
              {"memory", device.memory},
              {"processors", device.processors},
              {"checks", Json::object()}};
    std::string problem;
    try {
        // Thrust changes its method with the size.
        for (const int size : {17, 5'000, 300'000}) {
            const std::vector<Check> checks = checkDevice(device, size);
            for (const Check& check : checks)
                json["checks"][check.name] = check.passed;
            requirePassed(device, checks);
        }
    } catch (const DeviceError& error) {
        problem = error.what();
    }
    json.update({{"ok", problem.empty()}, {"problem", problem}});
    return json;
}

class DoctorCommand final : public Command {
public:
    DoctorCommand() : Command("doctor", "Show the devices, and check each against the host") {}

    void declare(Arguments&) override {}

    int execute() override
    {
        Json json{{"ok", true}, {"version", EVOSCOPE_VERSION}, {"devices", Json::array()}, {"notes", Json::array()}};
        for (const DeviceInfo& device : listDevices()) {
            if (!device.obstacle.empty()) {
                json["notes"].push_back(device.obstacle);
                continue;
            }
            json["devices"].push_back(examine(device));
            json["ok"] = json["ok"] && json["devices"].back()["ok"];
        }
        wantsJson ? fmt::print("{}\n", toText(json)) : print(json);
        return json["ok"] ? exit_status::done : exit_status::failure;
    }

private:
    static void print(const Json& json)
    {
        fmt::print("Evoscope {}\n", EVOSCOPE_VERSION);
        for (const Json& device : json["devices"]) {
            fmt::print("\n{}: {}, {}, {} {}\n", device["id"].get<std::string>(), device["name"].get<std::string>(),
                       bytesToText(device["memory"]), device["processors"].get<int>(),
                       device["id"] == "cpu" ? "threads" : "multiprocessors");
            for (const auto& [name, passed] : device["checks"].items())
                fmt::print("  {:<16} {}\n", name, passed ? "agrees" : "WRONG");
            if (!device["ok"])
                fmt::print("  {}\n", device["problem"].get<std::string>());
        }
        for (const Json& note : json["notes"])
            fmt::print("\n{}\n", note.get<std::string>());
    }
};

}

std::unique_ptr<Command> doctorCommand()
{
    return std::make_unique<DoctorCommand>();
}

}
