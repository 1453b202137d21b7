#include "app/commands/options.h"
#include "app/commands/outputs.h"
#include "app/formats/json.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

class ExportCommand final : public Command {
public:
    ExportCommand() : Command("export", "Write a picture, the champion, the history or the settings of stored runs") {}

    void declare(Arguments& arguments) override
    {
        arguments.positionals("RUN.evo", m_runs, "Several runs export as one comparison");
        arguments.option(
            "-o,--output", "FILE", m_output,
            "The extension picks the format: .png .svg .pdf .gif .csv .tour .geojson .gpx .onnx .h .json .dot .toml");
        arguments.option("--view", "NAME", m_view, "window, fitness, tour, network, species, …");
        arguments.option("--generation", "N", m_generation, "By default the last");
        arguments.option("--size", "WxH", m_size, "By default 1280x720 for the window, and 800x500 for a view");
        arguments.option("--scale", "N", m_scale, "Enlarges everything, for sharper pixels");
        arguments.option("--theme", "NAME", m_theme, "light or dark");
    }

    int execute() override
    {
        if (m_output.empty())
            throw InputError("Name the file to write, with -o.");
        const Parameter theme{.key = "--theme", .type = Parameter::Type::Choice, .choices = {"light", "dark"}};
        const Parameter scale{.key = "--scale", .type = Parameter::Type::Real, .low = 0.1, .high = 16};
        Output output{.path = m_output,
                      .view = m_view,
                      .scale = parseReal(scale.canonical(m_scale)).value_or(1),
                      .isDark = theme.canonical(m_theme) == "dark"};
        if (!m_generation.empty())
            output.generation = wholeNumber("--generation", m_generation, 0, 1e15);
        if (const std::vector<std::string> sides = split(lowercase(m_size), 'x'); !sides.empty()) {
            if (sides.size() != 2)
                throw InputError("--size must be like 800x500, not " + inQuotes(m_size) + ".");
            output.width = int(wholeNumber("The width of --size", sides[0], 120, 16'384));
            output.height = int(wholeNumber("The height of --size", sides[1], 100, 16'384));
        }

        const i64 generation = output.write({m_runs.begin(), m_runs.end()});
        if (wantsJson)
            fmt::print("{}\n", toText(Json{{"file", absolute(output.path).string()}, {"generation", generation}}));
        return exit_status::done;
    }

private:
    std::vector<std::string> m_runs;
    std::string m_output, m_view, m_generation, m_size;
    std::string m_scale = "1";
    std::string m_theme = "light";
};

}

std::unique_ptr<Command> exportCommand()
{
    return std::make_unique<ExportCommand>();
}

}
