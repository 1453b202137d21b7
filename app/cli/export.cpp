#include "app/cli/comparisons.h"
#include "app/cli/options.h"
#include "app/cli/studies.h"
#include "app/cli/terminal.h"
#include "app/io/json.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

class ExportCommand final : public Command {
public:
    ExportCommand() : Command("export", "Write a picture, the champion, the history or the settings of stored runs") {}

    void declare(Arguments& arguments) override
    {
        arguments.positionals("RUN.evo", m_runs,
                              "Runs, which export as one comparison; or a study; or a sweep's folder");
        arguments.option("-o,--output", "FILE", m_output,
                         "The extension picks the format: .png .svg .pdf .gif .mp4 .webm .csv .xlsx .tour .sol "
                         ".geojson .gpx .onnx .h .json .dot .toml");
        arguments.option("--view", "NAME", m_view,
                         "window, fitness, population, gallery, ancestry, tour, …; in a .csv, the view's numbers");
        arguments.option("--generation", "N", m_generation, "By default the last");
        arguments.option("--member", "N", m_member,
                         "In place of the champion, the one with this number in --view population");
        arguments.repeated("--label", "TEXT", m_labels, "A name for each of the runs, or for each group of a folder");
        arguments.option("--size", "WxH", m_size, "By default 1280x720 for the window, and 800x500 for a view");
        arguments.option("--scale", "N", m_scale, "Enlarges everything, for sharper pixels");
        arguments.option("--theme", "NAME", m_theme, "light or dark");
        arguments.option("--paper", "NAME", m_paper, "For --view drivers: a4 or letter; by default the locale's");
        arguments.option("--trial", "N", m_trial, "For a study's .toml; by default the winner");
        arguments.option("--against", "NAME", m_against,
                         "The axis of a fitness plot: generations, evaluations, seconds, episodes or steps");
        arguments.option("--baseline", "N", m_baseline, "For a folder: the row that the others are tested against");
        m_trust.declare(arguments);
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
                      .isDark = theme.canonical(m_theme) == "dark",
                      .trust = m_trust.trust(),
                      .warn = complain};
        output.labels = m_labels;
        if (!m_paper.empty())
            output.paper =
                Parameter{.key = "--paper", .type = Parameter::Type::Choice, .choices = {"a4", "letter"}}.canonical(
                    lowercase(m_paper));
        if (!m_member.empty())
            output.member = int(wholeNumber("--member", m_member, 1, Variety::mostCells)) - 1;
        if (!m_against.empty())
            output.against = chosenMeasure();
        if (!m_generation.empty())
            output.generation = wholeNumber("--generation", m_generation, 0, 1e15);
        if (const std::vector<std::string> sides = split(lowercase(m_size), 'x'); !sides.empty()) {
            if (sides.size() != 2)
                throw InputError("--size must be like 800x500, not " + inQuotes(m_size) + ".");
            output.width = int(wholeNumber("The width of --size", sides[0], 120, 16'384));
            output.height = int(wholeNumber("The height of --size", sides[1], 100, 16'384));
        }

        Json result{{"file", absolute(output.path).string()}};
        if (m_runs.size() == 1 && is_directory(Path(m_runs.front())))
            exportFolder(output);
        else if (m_runs.size() == 1 && isStudyFile(m_runs.front()))
            exportStudy(readStudy(m_runs.front()), m_runs.front(), output,
                        m_trial.empty() ? 0 : int(wholeNumber("--trial", m_trial, 1, mostTrials)));
        else
            result["generation"] = writeOutput(output, {m_runs.begin(), m_runs.end()});
        if (wantsJson)
            fmt::print("{}\n", toText(result));
        return exit_status::done;
    }

private:
    Against chosenMeasure() const
    {
        Parameter against{.key = "--against", .type = Parameter::Type::Choice};
        for (const ProgressMeasure& measure : progressMeasures)
            against.choices.emplace_back(measure.name);
        return Against(std::ranges::find(against.choices, against.canonical(m_against)) - against.choices.begin());
    }

    void exportFolder(const Output& output) const
    {
        const Comparison comparison =
            compareFolder(m_runs.front(), int(wholeNumber("--baseline", m_baseline, 1, 1e9)) - 1);
        wholeNumber("--baseline", m_baseline, 1, std::max(1.0, double(comparison.groups.size())));
        exportComparison(comparison, output);
    }

    std::vector<std::string> m_runs, m_labels;
    std::string m_member, m_output, m_view, m_generation, m_size, m_trial, m_against, m_paper;
    std::string m_baseline = "1";
    TrustOption m_trust;
    std::string m_scale = "1";
    std::string m_theme = "light";
};

}

std::unique_ptr<Command> exportCommand()
{
    return std::make_unique<ExportCommand>();
}

}
