#include "app/experiments/studies/study_exports.h"

#include "app/families/settings_file.h"
#include "app/io/csv_writer.h"

#include <fmt/format.h>

namespace evoscope {

std::string writeTrialsCsv(const Study& study)
{
    std::vector<std::string> cells{"trial"};
    for (const Dimension& range : study.space)
        cells.push_back(csvCell(range.name));
    cells.insert(cells.end(), {"score", "successes", "seconds", "error"});
    std::string text = csvLine(cells);
    for (int number = 0; const Trial& trial : study.trials) {
        cells = {std::to_string(++number)};
        for (const double value : trial.values)
            cells.push_back(csvCell(value));
        cells.insert(cells.end(),
                     {csvCell(trial.score), csvCell(trial.successes), csvCell(trial.seconds), csvCell(trial.error)});
        text += csvLine(cells);
    }
    return text;
}

std::string writeTrialToml(const Study& study, const Path& file, int trial)
{
    if (trial < 0 || trial >= int(study.trials.size()))
        throw InputError(file, 0,
                         trial < 0 ? "no trial has a score yet."
                                   : fmt::format("it has only {} trials.", study.trials.size()));
    if (study.spec.input)
        return writeToml(prepare(study.specOf(trial)), nameToFind(*study.spec.input, file), study.stop);
    std::string text;
    for (const auto& [name, value] : study.settingsOf(study.trials[trial].values))
        text += tomlKey(name) + " = " + value + "\n";
    return text;
}

}
