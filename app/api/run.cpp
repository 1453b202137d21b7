#include "app/api/evoscope/search.h"

#include "app/families/family_io.h"
#include "app/families/request.h"
#include "app/service/outputs.h"
#include "app/service/run.h"
#include "app/service/summary.h"

namespace evoscope {

struct api::Run::Parts {
    std::unique_ptr<evoscope::Run> evolving; ///< Null once it has ended.
    std::optional<RunRecord> ended;
    Path file;

    const RunRecord& record()
    {
        if (const std::unique_ptr<evoscope::Run> ending = std::move(evolving)) {
            ending->finish();
            ended = ending->record();
            ending->recorder()->flush();
        }
        if (!ended)
            throw DeviceError("This run has failed. Its file holds it up to its last checkpoint.");
        return *ended;
    }

    Manifest manifest() { return evolving ? evolving->manifest() : record().manifest; }
};

namespace {

Request requestOf(const std::string& input, const Search::Options& options)
{
    Request request{.input = input, .algorithm = options.algorithm, .device = {options.device}};
    for (const auto& [key, value] : options.settings)
        (isStopKey(key) ? request.stop : request.settings)[key] = value;
    return request;
}

}

api::Run api::Run::start(const std::string& input, const Search::Options& options, const std::string& output)
{
    if (std::error_code ignored; !output.empty() && (!isRunPath(output) || exists(Path(output), ignored)))
        throw InputError(output, 0, "a run's file must end in .evo, and must not exist yet.");
    const Request request = requestOf(input, options);
    Plan plan = makePlan(request);
    auto run = std::make_unique<evoscope::Run>(std::move(plan.setup), request.device);
    run->setRules(plan.rules);
    if (output.empty())
        run->keepPrivately();
    else
        run->keep(output);
    return Run(std::make_unique<Parts>(std::move(run), std::nullopt, output));
}

api::Run api::Run::resume(const std::string& path, const Search::Options& options, bool trustsCode)
{
    if (!options.algorithm.empty())
        throw InputError("algorithm cannot change during a run. Start a new run for that.");
    Request request = requestOf(path, options);
    request.trust = Trust(trustsCode);
    return Run(std::make_unique<Parts>(evoscope::Run::resume(request), std::nullopt, path));
}

api::Run api::Run::load(const std::string& path)
{
    return Run(std::make_unique<Parts>(nullptr, RunReader(path).record(), path));
}

api::Run::Run(std::unique_ptr<Parts> parts) : m_parts(std::move(parts)) {}
api::Run::Run(Run&&) noexcept = default;
api::Run& api::Run::operator=(Run&&) noexcept = default;
api::Run::~Run() = default;

bool api::Run::advance()
{
    if (!m_parts->evolving || !m_parts->evolving->reasonToStop().empty()) {
        finish();
        return false;
    }
    m_parts->evolving->advance();
    return true;
}

void api::Run::finish()
{
    m_parts->record();
}

long api::Run::generation() const
{
    return m_parts->manifest().generations;
}

double api::Run::best() const
{
    return m_parts->manifest().best;
}

std::string api::Run::summary()
{
    const RunRecord& record = m_parts->record();
    return toText(
        summaryOf(record.manifest, m_parts->file, false, familyKeys(record.setup.problem, record.snapshots, true)));
}

std::map<std::string, std::vector<double>> api::Run::history()
{
    const RunRecord& record = m_parts->record();
    std::map<std::string, std::vector<double>> columns;
    for (const auto& [name, column] : columnsWith(record.setup.algorithm().columns)) {
        if (*name)
            std::ranges::transform(record.history, std::back_inserter(columns[name]), column);
    }
    return columns;
}

void api::Run::exportSolution(const std::string& path)
{
    writeOutput({.path = path, .wantsChampion = true}, m_parts->record(), m_parts->file);
}

void api::Run::exportView(const std::string& path, const std::string& view)
{
    writeOutput({.path = path, .view = view}, m_parts->record(), m_parts->file);
}

}
