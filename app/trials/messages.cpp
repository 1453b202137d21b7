#include "app/trials/messages.h"

#include <nlohmann/json.hpp>

// CBOR carries NaN, and text that is not UTF-8, as they are.
namespace evoscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Input, name, format, content, outline, isTrusted, edition)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceRequest, name, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, id, settings, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobResult, id, error, best, evaluations, episodes, seconds, stopped, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Readiness, places, error)

namespace {

nlohmann::json bodyOf(const Workload& workload)
{
    const RunSpec& spec = workload.spec;
    return nlohmann::json::array({spec.input ? nlohmann::json(*spec.input) : nlohmann::json(), spec.algorithm,
                                  spec.settings, spec.changes, workload.stop, workload.device, workload.places,
                                  workload.mostJobs, workload.folder.native(), workload.timeout, workload.keepsRuns});
}

nlohmann::json bodyOf(const Shutdown&)
{
    return nullptr;
}

nlohmann::json bodyOf(const auto& message)
{
    return message;
}

Workload workloadFrom(const nlohmann::json& body)
{
    const auto input = body[0].is_null() ? nullptr : std::make_shared<Input>(body[0].get<Input>());
    return {{input, body[1], body[2].get<Settings>(), body[3].get<SettingChanges>()},
            body[4].get<Settings>(),
            body[5].get<DeviceRequest>(),
            body[6],
            body[7],
            body[8].get<std::string>(),
            body[9],
            body[10]};
}

}

std::string encoded(const Message& message)
{
    std::string bytes;
    const nlohmann::json body = std::visit([](const auto& content) { return bodyOf(content); }, message);
    nlohmann::json::to_cbor(nlohmann::json::array({message.index(), body}), bytes);
    return bytes;
}

Message decoded(const std::string& bytes)
{
    const nlohmann::json packet = nlohmann::json::from_cbor(bytes);
    const nlohmann::json& body = packet[1];
    switch (packet[0].get<int>()) {
    case 0:
        return workloadFrom(body);
    case 1:
        return body.get<Job>();
    case 2:
        return body.get<JobResult>();
    case 3:
        return body.get<Readiness>();
    default:
        return Shutdown();
    }
}

}
