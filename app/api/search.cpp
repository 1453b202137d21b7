#include "app/api/evoscope/search.h"

#include "gpu/core/algorithms.h"
#include "gpu/core/text.h"
#include "gpu/networks/family.h"
#include "gpu/networks/graph_policy.h"
#include "gpu/networks/host_policy.h"
#include "gpu/tasks/built_in.h"
#include "gpu/tours/family.h"

#include <algorithm>

namespace evoscope {

struct Search::Parts {
    Problem problem;
    std::unique_ptr<Evolution> evolution;

    Parts(Problem given, const Options& options) : problem(std::move(given))
    {
        const Settings settings =
            resolve(chooseAlgorithm(options.algorithm, problem).parameters(problem), options.settings);
        evolution = createEvolution(options.algorithm, problem, settings, openDevice({options.device}).stream);
    }
};

Search Search::ofTour(const std::vector<City>& cities, const Options& options)
{
    std::vector<Point> places;
    for (const auto [x, y] : cities) {
        if (!(std::abs(x) + std::abs(y) < 1e100))
            throw InputError("A city's coordinates must be finite, and below 1e100.");
        places.push_back({x, y});
    }
    if (places.empty() || places.size() > mostCities)
        throw InputError("A tour has from 1 to " + std::to_string(mostCities) + " cities.");
    TourProblem tour;
    tour.setPlane(std::move(places));
    return Search(std::make_unique<Parts>(problemOf("a tour", std::move(tour)), options));
}

Search Search::ofTask(const std::string& name, const Options& options)
{
    const Task* task = findBuiltInTask(name);
    if (!task)
        throw InputError("There is no built-in task " + inQuotes(name) + ".");
    return Search(std::make_unique<Parts>(problemOf(name, *task), options));
}

Search::Search(std::unique_ptr<Parts> parts) : m_parts(std::move(parts)) {}
Search::Search(Search&&) noexcept = default;
Search& Search::operator=(Search&&) noexcept = default;
Search::~Search() = default;

bool Search::advance()
{
    m_parts->evolution->advance(std::numeric_limits<i64>::max(), {});
    const Progress& progress = m_parts->evolution->progress();
    return !progress.solved && progress.status != PopulationStatus::Converged;
}

long Search::generation() const
{
    return m_parts->evolution->progress().generation;
}

double Search::best() const
{
    return m_parts->evolution->progress().best;
}

std::vector<int> Search::route()
{
    return m_parts->problem.is<TourProblem>() ? m_parts->evolution->snapshot().as<TourSnapshot>().route
                                              : std::vector<int>();
}

std::vector<float> Search::respond(const std::vector<float>& inputs)
{
    const Network network =
        m_parts->problem.is<Task>() ? m_parts->evolution->snapshot().as<NetworkSnapshot>().network : Network();
    if (network.isEmpty())
        throw InputError("There is no network yet.");
    const Task& task = m_parts->problem.as<Task>();
    if (int(inputs.size()) != task.inputCount())
        throw InputError("The inputs of " + task.name + " are " + joined(task.inputs) + ".");
    std::vector<float> outputs(task.outputCount());
    HostPolicy(network, task.inputCount(), task.outputCount())(inputs.data(), outputs.data());
    confineOutputs(outputs.data(), task.outputCount());
    return outputs;
}

}
