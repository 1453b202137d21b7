#include "app/cli/bound.h"
#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/families/family_io.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

class ScoreCommand final : public Command {
public:
    ScoreCommand()
        : Command("score", "Measure a tour, a plan or a point, or test a run's champion on fresh episodes or rows")
    {
    }

    void declare(Arguments& arguments) override
    {
        arguments.positional("INPUT", m_input, "The problem");
        arguments.positional("SOLUTION", m_solution, "A file with a tour, a plan or a point, or a run (.evo)");
        m_settings.declare(arguments);
        arguments.option("--seed", "N", m_seed, "Picks the episodes");
        arguments.flag("--bound", m_wantsBound, boundHelp);
        m_device.name = "cpu";
        m_device.declare(arguments);
        m_trust.declare(arguments);
    }

    int execute() override
    {
        const Json result = score();
        fmt::print("{}\n", toText(wantsJson || m_wantsBound ? result : result["score"]));
        return result.contains("broken") && !result["broken"].empty() ? exit_status::failure : exit_status::done;
    }

private:
    Json score() const
    {
        Scoring scoring{m_input, m_solution, m_settings.settings(), m_device.request(), complain};
        if (!m_seed.empty())
            scoring.settings["seed"] = m_seed;
        for (const FamilyIo& family : families()) {
            if (auto result = family.scoreOnOtherData ? family.scoreOnOtherData(scoring) : std::nullopt)
                return std::move(*result);
        }

        const Setup setup = makePlan({.input = m_input, .settings = scoring.settings, .trust = m_trust.trust()}).setup;
        std::ranges::for_each(setup.warnings, complain);
        Json result = ioOf(setup.problem).score(scoring, setup);
        if (m_wantsBound)
            result.update(boundKeys(setup.problem, result["score"]));
        return result;
    }

    std::string m_input, m_solution, m_seed;
    bool m_wantsBound = false;
    SettingOptions m_settings;
    DeviceOptions m_device;
    TrustOption m_trust;
};

}

std::unique_ptr<Command> scoreCommand()
{
    return std::make_unique<ScoreCommand>();
}

}
