#include "app/cli/options.h"
#include "app/cli/terminal.h"
#include "app/families/networks/predictions.h"
#include "app/io/csv_writer.h"
#include "gpu/tables/dataset.h"
#include "gpu/tasks/task.h"

#include <fmt/format.h>

namespace evoscope {
namespace {

class PredictCommand final : public Command {
public:
    PredictCommand() : Command("predict", "Apply a run's champion to a table, and print a prediction a row") {}

    void declare(Arguments& arguments) override
    {
        arguments.positional("RUN.evo", m_run, "A run that has learnt a table");
        arguments.positional("TABLE.csv", m_table, "Its columns are matched by name");
        arguments.flag("--probabilities", m_wantsProbabilities, "Add a column for each class");
        m_settings.declare(arguments);
    }

    int execute() override
    {
        if (wantsJson)
            throw InputError("predict prints CSV, and takes no --json.");
        const Predictions predictions = predictTable(m_run, m_table, m_settings.settings(), false);
        std::ranges::for_each(predictions.notes, complain);
        const Feature& label = predictions.task->data->label;
        const std::size_t shown = m_wantsProbabilities ? label.categories.size() : 0;
        const int width = predictions.task->outputCount();

        std::vector<std::string> cells{csvCell(label.name)};
        for (std::size_t index = 0; index < shown; ++index)
            cells.push_back(csvCell("p(" + label.categories[index] + ")"));
        fmt::print("{}", csvLine(cells));
        for (std::size_t first = 0; first < predictions.outputs.size(); first += width) {
            const float* row = &predictions.outputs[first];
            cells[0] =
                label.categories.empty() ? fmt::to_string(*row) : csvCell(label.categories[largestOf(row, width)]);
            for (std::size_t index = 0; index < shown; ++index)
                cells[1 + index] = fmt::to_string(row[index]);
            fmt::print("{}", csvLine(cells));
        }
        if (std::fflush(stdout) != 0)
            throw std::runtime_error("The predictions could not all be written.");
        return exit_status::done;
    }

private:
    std::string m_run, m_table;
    bool m_wantsProbabilities = false;
    SettingOptions m_settings;
};

}

std::unique_ptr<Command> predictCommand()
{
    return std::make_unique<PredictCommand>();
}

}
