#include "app/service/recording.h"

#include "app/python/bindings.h"
#include "gpu/functions/family.h"
#include "gpu/networks/family.h"
#include "gpu/tours/family.h"

#include <nanobind/stl/tuple.h>

namespace evoscope::python {
namespace {

using NeuronRow = std::tuple<u32, float, float, std::string>;
using ConnectionRow = std::tuple<u32, u32, float, bool>;

/// Asks Python only for the genomes that a snapshot shows.
class PythonRecorder {
public:
    explicit PythonRecorder(const Request& request) : m_recording(makePlan(request).setup, request.output) {}

    /// `species` has the number of each member's, or is empty.
    void add(const GivenArray<double, 1>& scores, const nb::object& genomeOf, const std::vector<int>& species, int most)
    {
        const std::span all(scores.data(), scores.size());
        m_recording.add(all, most,
                        [&](Snapshot& snapshot, Statistics& row, const std::vector<int>& sample, bool isRecord) {
                            if (m_recording.problem().is<Function>())
                                snapshot.details = m_points = describePoints(snapshot, sample, isRecord, genomeOf);
                            else if (m_recording.problem().is<TourProblem>())
                                snapshot.details = m_tours = describeTours(sample, isRecord, genomeOf);
                            else
                                snapshot.details = m_networks =
                                    describeNetworks(snapshot, sample, isRecord, genomeOf, all, species);
                            row.diversity = m_networks.species.empty() ? NAN : double(m_networks.species.size());
                        });
    }

    void finish() { m_recording.finish(); }

private:
    FunctionSnapshot describePoints(const Snapshot& snapshot, const std::vector<int>& sample, bool isRecord,
                                    const nb::object& genomeOf) const
    {
        const SearchSpace& variables = m_recording.problem().as<Function>().variables;
        FunctionSnapshot details{m_points.champion, {snapshot.best, 0}};
        for (std::size_t place = 0; place < sample.size(); ++place) {
            const auto point = nb::cast<std::vector<double>>(genomeOf(sample[place]));
            if (point.size() != variables.size())
                throw InputError(
                    fmt::format("Each vector must have {} numbers, not {}.", variables.size(), point.size()));
            for (std::size_t axis = 0; axis < point.size(); ++axis)
                details.members.push_back((point[axis] - variables[axis].low) /
                                          (variables[axis].high - variables[axis].low));
            details.memberValues.push_back({snapshot.members[place].score, 0});
            if (isRecord && place == 0)
                details.champion = details.members;
        }
        return details;
    }

    TourSnapshot describeTours(const std::vector<int>& sample, bool isRecord, const nb::object& genomeOf) const
    {
        const int stops = m_recording.problem().as<TourProblem>().size();
        TourSnapshot details{m_tours.route};
        for (const int member : sample) {
            const auto route = nb::cast<std::vector<int>>(genomeOf(member));
            if (!isPermutation(view(route), stops))
                throw InputError(fmt::format("Tour {} must list each stop from 0 to {} once.", member, stops - 1));
            appendRow(details.otherRoutes, route);
        }
        details.route = isRecord ? rowOf(details.otherRoutes, 0) : details.route;
        return details;
    }

    Network networkFrom(const nb::object& rows) const
    {
        Network network;
        for (const auto& [id, bias, response, name] : nb::cast<std::vector<NeuronRow>>(rows[0])) {
            const auto found = std::ranges::find(activationNames(), name);
            if (found == activationNames().end())
                throw InputError(
                    fmt::format("An activation must be one of {}, not {}.", joined(activationNames()), inQuotes(name)));
            network.neurons.push_back({id, bias, response, Activation(found - activationNames().begin())});
        }
        for (const auto& [from, to, weight, isEnabled] : nb::cast<std::vector<ConnectionRow>>(rows[1]))
            network.connections.push_back({from, to, weight, isEnabled});
        std::ranges::sort(network.neurons, {}, &Neuron::innovation);
        std::ranges::sort(network.connections, {}, &Connection::innovation);
        const Task& task = m_recording.problem().as<Task>();
        if (!isSound(network, task.inputCount(), task.outputCount()))
            throw InputError(
                "Each network needs the inputs and outputs of the first, and no link twice or into an input.");
        return network;
    }

    NetworkSnapshot describeNetworks(Snapshot& snapshot, const std::vector<int>& sample, bool isRecord,
                                     const nb::object& genomeOf, std::span<const double> scores,
                                     const std::vector<int>& species) const
    {
        NetworkSnapshot details{m_networks.network};
        for (std::size_t place = 0; place < sample.size(); ++place) {
            details.graphs.append(networkFrom(genomeOf(sample[place])).genome());
            snapshot.members[place].group = species.empty() ? -1 : species.at(sample[place]);
        }
        details.network = isRecord ? details.graphs.network(0) : details.network;

        std::map<int, std::vector<int>> groups;
        for (int member = 0; member < std::ssize(species); ++member)
            groups[species[member]].push_back(member);
        const double sign = m_recording.problem().objective.maximizes ? 1 : -1;
        for (const auto& [id, members] : groups) {
            const int best = std::ranges::max(members, {}, [&](int member) { return sign * scores[member]; });
            double sum = 0;
            for (const int member : members)
                sum += scores[member];
            details.species.push_back(
                {id, int(members.size()), float(scores[best]), float(sum / double(members.size()))});
            details.speciesChampions.append(networkFrom(genomeOf(best)).genome());
        }
        return details;
    }

    Recording m_recording;
    FunctionSnapshot m_points; ///< The latest generation's is in one of these three.
    TourSnapshot m_tours;
    NetworkSnapshot m_networks;
};

}

void bindRecording(nb::module_& module)
{
    module.attr("activations") = activationNames();
    module.attr("first_hidden_id") = firstHiddenId;
    nb::class_<PythonRecorder>(module, "Recorder")
        .def(nb::init<const Request&>())
        .def("add", &PythonRecorder::add)
        .def("finish", &PythonRecorder::finish, nb::call_guard<nb::gil_scoped_release>());
}

}
