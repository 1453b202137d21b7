#pragma once

#include "app/cli/options.h"
#include "app/io/json.h"
#include "app/service/run.h"

#include <QTemporaryDir>
#include <fmt/format.h>

namespace evoscope {

/// A measurement of runs that are given as for `evoscope run`. It prints one JSON object.
class Benchmark : public Command {
public:
    using Command::Command;

    void declare(Arguments& arguments) override
    {
        arguments.positional("INPUT", m_request.input, "As for evoscope run");
        arguments.option("--algorithm", "NAME", m_request.algorithm, "As for evoscope run");
        arguments.option("--seeds", "N", m_seeds, "Repeat with seeds 1 to N");
        arguments.option("--config", "FILE", m_config, "As for evoscope run");
        m_settings.declare(arguments);
        m_device.declare(arguments);
        m_stop.declare(arguments);
    }

    int execute() final
    {
        m_request.config = m_config;
        m_request.settings = m_settings.settings();
        m_request.stop = m_stop.settings();
        m_request.device = m_device.request();
        m_request.output = m_folder.filePath("run.evo").toStdString();
        const Setup setup = makePlan(m_request).setup;
        Json json{{"problem", setup.problem.name},
                  {"algorithm", setup.spec.algorithm},
                  {"population", std::stoi(setup.spec.settings.at("population"))},
                  {"device", openDevice(m_request.device).stream->device().name}};
        std::vector<Request> requests(wholeNumber("--seeds", m_seeds, 1, 10'000), m_request);
        for (std::size_t index = 0; index < requests.size(); ++index)
            requests[index].settings.emplace("seed", std::to_string(index + 1));
        json.update(measure(requests));
        fmt::print("{}\n", toText(json));
        return exit_status::done;
    }

protected:
    static Manifest runInTerminal(const Request& request)
    {
        const Plan plan = makePlan(request);
        Run run(plan.setup, request.device);
        run.keep(request.output);
        run.setRules(plan.rules);
        while (run.reasonToStop().empty())
            run.advance();
        run.rest(run.reasonToStop());
        return run.manifest();
    }

private:
    virtual Json measure(const std::vector<Request>& requests) = 0;

    Request m_request;
    std::string m_config;
    std::string m_seeds = "1";
    SettingOptions m_settings;
    DeviceOptions m_device;
    StopOptions m_stop;
    QTemporaryDir m_folder;
};

/// What it costs to watch a run.
std::vector<std::shared_ptr<Command>> watchingBenchmarks();

}
