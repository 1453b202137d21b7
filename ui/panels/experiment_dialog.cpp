#include "ui/panels/experiment_dialog.h"

#include "gpu/core/text.h"
#include "ui/labels.h"
#include "ui/panels/dialogs.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace evoscope {
namespace {

bool isNumeric(const Parameter& parameter)
{
    return parameter.type == Parameter::Type::Integer || parameter.type == Parameter::Type::Real;
}

/// Something to start from, around the value that the parameter has.
std::string suggestedValues(Experiment kind, const Parameter& parameter, const std::string& current)
{
    if (!isNumeric(parameter))
        return parameter.type == Parameter::Type::Flag ? "false,true"
               : parameter.choices.empty()             ? current
                                                       : joined(parameter.choices, ",");
    const double value = parseReal(current).value_or(0);
    const auto text = [&](double number) {
        number = clip(number, parameter.low, parameter.high);
        return parameter.type == Parameter::Type::Integer ? std::to_string(i64(number))
                                                          : QString::number(number, 'g', 3).toStdString();
    };
    if (kind == Experiment::Sweep)
        return value > 0 ? text(value / 2) + "," + current + "," + text(value * 2) : current + "," + text(value + 1);
    return value > 0 && *parseReal(text(value / 5)) > 0
               ? text(value / 5) + ":" + text(value * 5) + ":log"
               : text(lesser(value, 0.0)) + ":" + text(greater(5 * value, 1.0));
}

/// A sweep can also vary the algorithm, and the settings of the others.
Parameters variableParameters(Experiment kind, const RunData& run)
{
    Parameters all = run.parameters;
    Parameter algorithm{.key = "algorithm",
                        .help = "A setting that only some of them have applies to those.",
                        .type = Parameter::Type::Choice};
    for (const Algorithm& other :
         kind == Experiment::Sweep ? run.problem.family->algorithms : std::vector<Algorithm>()) {
        if (!other.suits(run.problem))
            continue;
        algorithm.choices.push_back(other.name);
        try {
            std::ranges::copy_if(other.parameters(run.problem), std::back_inserter(all),
                                 [&](const Parameter& parameter) {
                                     return std::ranges::count(all, parameter.key, &Parameter::key) == 0;
                                 });
        } catch (const InputError&) {
            algorithm.choices.pop_back(); // It does not suit this problem.
        }
    }
    if (kind == Experiment::Sweep)
        all.insert(all.begin(), algorithm);
    std::erase_if(all, [&](const Parameter& parameter) {
        return parameter.key == "seed" || parameter.key == "warm_start" ||
               (kind == Experiment::Study && !isNumeric(parameter));
    });
    return all;
}

class ExperimentDialog : public QDialog {
public:
    ExperimentDialog(QWidget* parent, Experiment kind, const RunData& run, const QString& output)
        : QDialog(parent), m_kind(kind), m_parameters(variableParameters(kind, run)), m_settings(run.settings),
          m_output(new QLineEdit(output))
    {
        const bool isSweep = kind == Experiment::Sweep;
        setWindowTitle(isSweep ? "New Sweep" : "New Study");
        m_output->setMinimumWidth(400);
        for (const Parameter& parameter : m_parameters)
            m_settings.emplace(parameter.key, parameter.initial);
        QVBoxLayout* column =
            columnUnder(shortened(run.name, 60) + " will run with its present settings, but for those below. " +
                            (isSweep ? "List the values to compare, as in 0.1,0.2,0.4."
                                     : "Give each a range, as in 0:1 or 0.001:1:log."),
                        *this);
        column->addLayout(m_rows);
        addRow(int(std::ranges::find(m_parameters, "population", &Parameter::key) - m_parameters.begin()));
        addRow(-1);

        auto* form = spaced(new QFormLayout);
        if (!isSweep)
            addCount(form, "Trials", "--trials", 30, 1000);
        addCount(form, isSweep ? "Seeds" : "Seeds for each trial", "--seeds", isSweep ? 10 : 3, 1000);
        addBudget(form, run.history);
        const std::optional<double> goal = run.problem.objective.goal;
        m_target->setPlaceholderText(goal ? QString::number(*goal, 'g', 12) + ", the problem's own" : "None");
        m_target->setToolTip("A run stops once its best score is this good. Type none to ignore the problem's own.");
        form->addRow("Target", m_target);
        form->addRow(isSweep ? "Folder" : "File", m_output);
        column->addLayout(form);
        column->addWidget(DialogButtons(*this, "Start").box);
        m_output->setCursorPosition(0);
        column->setSizeConstraint(QLayout::SetMinimumSize);
    }

    ExperimentPlan plan() const
    {
        ExperimentPlan plan{m_output->text()};
        for (const auto& [key, values] : m_varied) {
            if (key->currentIndex() > 0)
                plan.options << "--vary" << key->currentText() + "=" + values->text();
        }
        for (const QSpinBox* count : findChildren<QSpinBox*>())
            plan.options << count->objectName() << QString::number(count->value());
        if (const QString target = m_target->text().trimmed(); !target.isEmpty())
            plan.options << "--target=" + QString(target).replace(QLocale().decimalPoint(), ".");
        return plan;
    }

private:
    /// Filling the last row adds another.
    void addRow(int parameter)
    {
        const auto [key, values] = m_varied.emplace_back(new QComboBox, new QLineEdit);
        key->setAccessibleName("Parameter");
        values->setAccessibleName("Values");
        key->addItem("Vary another…");
        for (const Parameter& each : m_parameters) {
            key->addItem(QString::fromStdString(each.key));
            key->setItemData(key->count() - 1, plainTip(QString::fromStdString(each.help)), Qt::ToolTipRole);
        }
        const auto suggest = [this, key = key, values = values] {
            const int index = key->currentIndex() - 1;
            values->setEnabled(index >= 0);
            values->setText(
                index < 0
                    ? ""
                    : suggestedValues(m_kind, m_parameters[index], m_settings.at(m_parameters[index].key)).c_str());
        };
        key->setCurrentIndex(parameter + 1);
        suggest();
        connect(key, &QComboBox::currentIndexChanged, this, [this, suggest] {
            suggest();
            suggestBudget();
            if (m_varied.back().first->currentIndex() > 0 && m_varied.size() < 10)
                addRow(-1);
        });
        m_rows->addRow(key, values);
        if (m_varied.size() > 1) {
            setTabOrder(std::prev(m_varied.end(), 2)->second, key);
            setTabOrder(key, values);
        }
    }

    /// Each kind of budget starts at about twice what the run has used.
    void addBudget(QFormLayout* form, const History& history)
    {
        const auto setting = [this](const char* key) { return parseReal(m_settings.at(key)).value_or(1); };
        const Statistics last = history.rows().empty() ? Statistics() : history.rows().back();
        const double generations = clip(2 * last.generation, 100.0, 100'000.0);
        const double evaluations =
            generations * greater(setting("population"), std::round(last.evaluations / greater(last.generation, 1.0)));
        const auto offer = [this](const QString& label, const QString& option, double amount) {
            m_budget->addItem(label, QVariantList{option, int(lesser(amount, 2e9))});
        };
        offer("Generations, at most", "--generations", generations);
        offer("Evaluations, at most", "--evaluations", evaluations);
        if (m_settings.contains("episodes"))
            offer("Episodes, at most", "--total-episodes", evaluations * setting("episodes"));
        m_budget->setAccessibleName("Kind of budget");
        m_budget->setToolTip(
            plainTip("Generations favour larger populations and more episodes, and evaluations favour more episodes."));

        auto* amount = new QSpinBox;
        amount->setAccessibleName("Budget");
        amount->setRange(1, 2'000'000'000);
        const auto fillIn = [this, amount] {
            amount->setObjectName(m_budget->currentData().toList()[0].toString());
            amount->setValue(m_budget->currentData().toList()[1].toInt());
        };
        fillIn();
        connect(m_budget, &QComboBox::currentIndexChanged, this, fillIn);
        connect(m_budget, &QComboBox::activated, this, [this] { m_isBudgetChosen = true; });
        form->addRow(m_budget, amount);
        suggestBudget();
    }

    /// The first kind that is fair to all the values that are varied.
    void suggestBudget()
    {
        const auto isVaried = [this](const QString& name) {
            return std::ranges::any_of(m_varied, [&](const auto& row) { return row.first->currentText() == name; });
        };
        if (!m_isBudgetChosen)
            m_budget->setCurrentIndex(isVaried("episodes")                              ? 2
                                      : isVaried("population") || isVaried("algorithm") ? 1
                                                                                        : 0);
    }

    static void addCount(QFormLayout* form, const QString& label, const QString& option, int value, int most)
    {
        auto* count = new QSpinBox;
        count->setObjectName(option);
        count->setRange(1, most);
        count->setValue(value);
        form->addRow(label, count);
    }

    Experiment m_kind;
    Parameters m_parameters;
    Settings m_settings;
    QFormLayout* m_rows = spaced(new QFormLayout);
    std::vector<std::pair<QComboBox*, QLineEdit*>> m_varied;
    QComboBox* m_budget = new QComboBox;
    bool m_isBudgetChosen = false;
    QLineEdit* m_target = new QLineEdit;
    QLineEdit* m_output;
};

}

void askForExperiment(QWidget* parent, Experiment kind, const RunData& run, const QString& output,
                      std::function<void(const ExperimentPlan&)> onChosen)
{
    auto* dialog = new ExperimentDialog(parent, kind, run, output);
    openDialog(dialog, [dialog, use = std::move(onChosen)] { use(dialog->plan()); });
}

}
