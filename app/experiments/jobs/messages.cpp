#include "app/experiments/jobs/messages.h"

#include <nlohmann/json.hpp>

template <>
struct nlohmann::adl_serializer<std::shared_ptr<const evoscope::Input>> {
    // NOLINTBEGIN(readability-identifier-naming)
    static void to_json(json& body, const std::shared_ptr<const evoscope::Input>& input);
    static void from_json(const json& body, std::shared_ptr<const evoscope::Input>& input);
    // NOLINTEND(readability-identifier-naming)
};

namespace evoscope {

// CBOR carries NaN, and text that is not UTF-8, as they are.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Input, name, format, content, outline, isTrusted, edition, attachments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSpec, input, algorithm, settings, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceRequest, name, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, spec, stop, device, places, mostJobs, folder, timeout, keepsRuns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, id, settings, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobResult, id, error, best, evaluations, episodes, seconds, stopped, file)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Readiness, places, error)

namespace {

/// The key of each kind, in the order of the variant.
constexpr std::array messageKinds{"workload", "job", "result", "readiness", "shutdown"};

}

std::string encoded(const Message& message)
{
    nlohmann::json packet;
    std::visit(
        [&]<class Content>(const Content& content) {
            nlohmann::json& body = packet[messageKinds[message.index()]];
            if constexpr (!std::is_empty_v<Content>)
                body = content;
        },
        message);
    std::string bytes;
    nlohmann::json::to_cbor(packet, bytes);
    return bytes;
}

Message decoded(const std::string& bytes)
{
    const nlohmann::json packet = nlohmann::json::from_cbor(bytes);
    if (packet.contains("workload"))
        return packet.front().get<Workload>();
    if (packet.contains("job"))
        return packet.front().get<Job>();
    if (packet.contains("result"))
        return packet.front().get<JobResult>();
    if (packet.contains("readiness"))
        return packet.front().get<Readiness>();
    return Shutdown();
}

}

void nlohmann::adl_serializer<std::shared_ptr<const evoscope::Input>>::to_json(
    json& body, const std::shared_ptr<const evoscope::Input>& input)
{
    body = input ? json(*input) : json();
}

void nlohmann::adl_serializer<std::shared_ptr<const evoscope::Input>>::from_json(
    const json& body, std::shared_ptr<const evoscope::Input>& input)
{
    input = body.is_null() ? nullptr : std::make_shared<evoscope::Input>(body.get<evoscope::Input>());
}
