#include "app/service/remote/protocol.h"

#include "app/io/json.h"
#include "app/io/packing.h"

#include <fmt/format.h>

#include <random>

namespace evoscope::remote {
namespace {

// A message is a JSON object in the array `head`, and further arrays for what is large or binary.

void attach(Archive& archive, const std::string& name, std::string bytes)
{
    if (!bytes.empty())
        archive[name] = {"u1", std::move(bytes)};
}

std::string_view attachment(const Archive& archive, const std::string& name)
{
    const auto found = archive.find(name);
    return found == archive.end() ? std::string_view() : found->second.bytes;
}

template <class Enum>
Enum enumerator(const StoredJson& number, Enum last)
{
    requireSound(number.get<int>() >= 0 && number.get<int>() <= int(last), "a kind");
    return Enum(number.get<int>());
}

Json jsonOfDevice(const DeviceRequest& device)
{
    return {{"name", device.name}, {"threads", device.threads}};
}

DeviceRequest deviceFrom(const StoredJson& json)
{
    return {json.at("name"), json.at("threads")};
}

/// The head of each kind of message or command.
struct Encoder {
    Archive& archive;

    Json operator()(const Join& join) const
    {
        return {{"is", "join"},
                {"viewer", join.viewer},
                {"device", jsonOfDevice(join.device)},
                {"pace", join.pace},
                {"trust", bool(join.trust)},
                {"running", join.expectsRunning},
                {"trunk", join.trunk},
                {"generations", join.generations},
                {"snapshots", join.snapshots},
                {"checkpoint", join.checkpoint}};
    }

    Json operator()(const Order& order) const
    {
        attach(archive, "file", order.file);
        return {{"is", "order"}, {"serial", order.serial}, {"command", std::visit(*this, order.command)}};
    }

    Json operator()(const Question& asked) const
    {
        attach(archive, "question", flattened(asked.question));
        return {{"is", "question"}};
    }

    Json operator()(const Farewell&) const { return {{"is", "farewell"}}; }

    Json operator()(const command::StartFromSpec& start) const
    {
        const auto& [input, algorithm, settings, changes] = start.spec;
        attach(archive, "name", input->name);
        attach(archive, "content", input->content);
        for (const auto& [name, bytes] : input->attachments)
            attach(archive, "with-" + name, bytes);
        return {{"do", "start"},
                {"format", input->format},
                {"edition", input->edition},
                {"trust", input->isTrusted},
                {"algorithm", algorithm},
                {"settings", settings},
                {"changes", changes},
                {"stop", start.stop}};
    }

    Json operator()(const command::Branch& branch) const
    {
        return {{"do", "branch"}, {"generation", branch.generation}, {"settings", branch.settings}};
    }

    Json operator()(const command::Start&) const
    {
        throw std::logic_error("A request names files, and cannot travel.");
    }
    Json operator()(const command::Open&) const { return {{"do", "open"}}; }
    Json operator()(const command::GrantTrust&) const { return {{"do", "trust"}}; }
    Json operator()(const command::Continue&) const { return {{"do", "continue"}}; }
    Json operator()(const command::Step&) const { return {{"do", "step"}}; }
    Json operator()(const command::Pause&) const { return {{"do", "pause"}}; }
    Json operator()(const command::Release&) const { return {{"do", "release"}}; }
    Json operator()(const command::Save&) const { return {{"do", "save"}}; }
    Json operator()(const command::SaveAs&) const { return {{"do", "save"}}; }
    Json operator()(const command::ChangeSettings& change) const
    {
        return {{"do", "change"}, {"settings", change.settings}};
    }
    Json operator()(const command::SetPace& pace) const
    {
        return {{"do", "pace"}, {"pace", pace.generationsPerSecond}};
    }
    Json operator()(const command::SetDevice& choice) const
    {
        return {{"do", "device"}, {"device", jsonOfDevice(choice.device)}};
    }

    Json operator()(const Welcome& welcome) const
    {
        return {{"is", "welcome"}, {"has_run", welcome.hasRun}, {"has_trunk", welcome.hasTrunk}};
    }

    Json operator()(const Update& update) const
    {
        Json head{{"is", "update"}, {"messages", Json::array()}};
        attach(archive, "outline", update.outline);
        attach(archive, "snapshot", flattened(update.snapshot));
        attach(archive, "checkpoint", flattened(update.checkpoint));
        if (!update.rows.empty())
            attach(archive, "rows",
                   {reinterpret_cast<const char*>(update.rows.data()), std::span(update.rows).size_bytes()});
        if (std::optional<Manifest> manifest = update.manifest) {
            manifest->spec = {.input = std::make_shared<Input>(), .changes = manifest->spec.changes};
            attach(archive, "manifest", toJson({*manifest}));
        }
        for (const UserMessage& message : update.messages)
            head["messages"].push_back({{"kind", message.kind}, {"text", message.text}});
        if (update.lowerBound)
            head["bound"] = *update.lowerBound;
        if (update.answer) {
            attach(archive, "question", flattened(update.answer->question));
            attach(archive, "answer", flattened(update.answer->answer));
        }
        if (const std::optional<RunStatus>& status = update.status)
            head["status"] = {{"number", update.statusNumber},
                              {"urgent", update.isUrgent},
                              {"state", status->state},
                              {"failure", abbreviated(status->saveFailure, 400)},
                              {"bytes", status->deviceBytes},
                              {"rate", status->generationsPerSecond},
                              {"activity", abbreviated(status->activity, 100)},
                              {"done", status->commandsDone}};
        return head;
    }
};

Archive encodeAny(const auto& message)
{
    Archive archive;
    attach(archive, "head", toText(std::visit(Encoder{archive}, message)));
    return archive;
}

RunCommand commandFrom(const StoredJson& json, const Archive& archive)
{
    const auto what = json.at("do").get<std::string>();
    if (what == "start") {
        const auto input = std::make_shared<Input>(std::string(attachment(archive, "name")), json.at("format"),
                                                   std::string(attachment(archive, "content")), "", json.at("trust"),
                                                   json.at("edition"));
        for (const auto& [name, array] : archive) {
            if (name.starts_with("with-"))
                input->attachments[name.substr(5)] = array.bytes;
        }
        return command::StartFromSpec{{input, json.at("algorithm"), json.at("settings").get<Settings>(),
                                       json.at("changes").get<SettingChanges>()},
                                      json.at("stop").get<Settings>()};
    }
    if (what == "branch")
        return command::Branch{{}, json.at("generation"), json.at("settings").get<Settings>()};
    if (what == "change")
        return command::ChangeSettings{json.at("settings").get<Settings>()};
    if (what == "pace")
        return command::SetPace{json.at("pace")};
    if (what == "device")
        return command::SetDevice{deviceFrom(json.at("device"))};
    static const std::map<std::string, RunCommand> plain{
        {"open", command::Open()}, {"trust", command::GrantTrust()}, {"continue", command::Continue()},
        {"step", command::Step()}, {"pause", command::Pause()},      {"release", command::Release()},
        {"save", command::Save()}};
    requireSound(plain.contains(what), "a command");
    return plain.at(what);
}

Manifest printableManifest(std::string_view text)
{
    Manifest manifest = manifestFromJson(text).manifest;
    for (RunSegment& segment : manifest.segments) {
        for (std::string* word : {&segment.device, &segment.deviceName, &segment.version})
            *word = printable(*word);
    }
    manifest.stopped = printable(manifest.stopped);
    manifest.rules = parseStopRules(storedRules(manifest)).text();
    return manifest;
}

Update updateFrom(const StoredJson& head, const Archive& archive)
{
    Update update{.outline = std::string(attachment(archive, "outline")),
                  .snapshot = unflattened(attachment(archive, "snapshot")),
                  .checkpoint = unflattened(attachment(archive, "checkpoint"))};
    if (archive.contains("manifest"))
        update.manifest = printableManifest(attachment(archive, "manifest"));
    const std::string_view rows = attachment(archive, "rows");
    requireSound(rows.size() % sizeof(Statistics) == 0, "the history");
    update.rows.resize(rows.size() / sizeof(Statistics));
    std::ranges::copy(rows, reinterpret_cast<char*>(update.rows.data()));
    for (const StoredJson& message : head.at("messages"))
        update.messages.push_back(
            {enumerator(message.at("kind"), UserMessage::Kind::DeviceLost), printable(message.at("text"))});
    if (head.contains("bound"))
        update.lowerBound = head.at("bound").get<double>();
    if (archive.contains("question"))
        update.answer = {unflattened(attachment(archive, "question")), unflattened(attachment(archive, "answer"))};
    if (head.contains("status")) {
        const StoredJson& status = head.at("status");
        update.statusNumber = status.at("number");
        update.isUrgent = status.at("urgent");
        update.status = {enumerator(status.at("state"), RunState::Failed),
                         {},
                         printable(status.at("failure")),
                         status.at("bytes"),
                         status.at("rate"),
                         printable(status.at("activity")),
                         status.at("done")};
    }
    return update;
}

}

std::string newRunId()
{
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}", random(), random(), random());
}

bool isRunId(std::string_view text)
{
    return text.size() == 24 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string printable(const std::string& text)
{
    std::string plain = validUtf8(text.substr(0, 8000));
    std::ranges::replace_if(plain, [](char letter) { return u8(letter) < ' ' && letter != '\n'; }, ' ');
    return plain;
}

Archive encode(const ToServer& message)
{
    return encodeAny(message);
}

Archive encode(const ToViewer& message)
{
    return encodeAny(message);
}

ToServer decodeForServer(const Archive& archive)
{
    return readJson(attachment(archive, "head"), "a message", [&](const StoredJson& head) -> ToServer {
        const auto kind = head.at("is").get<std::string>();
        if (kind == "order")
            return Order{commandFrom(head.at("command"), archive), head.at("serial"),
                         std::string(attachment(archive, "file"))};
        if (kind == "question")
            return Question{unflattened(attachment(archive, "question"))};
        if (kind == "farewell")
            return Farewell();
        Join join{head.at("viewer"),      deviceFrom(head.at("device")),
                  head.at("pace"),        Trust(head.at("trust").get<bool>()),
                  head.at("running"),     head.at("trunk"),
                  head.at("generations"), head.at("snapshots").get<std::vector<i64>>(),
                  head.at("checkpoint")};
        requireSound((join.trunk.empty() || isRunId(join.trunk)) && join.generations >= 0, "a message");
        return join;
    });
}

ToViewer decodeForViewer(const Archive& archive)
{
    return readJson(attachment(archive, "head"), "a message", [&](const StoredJson& head) -> ToViewer {
        if (head.at("is").get<std::string>() == "welcome")
            return Welcome{head.at("has_run"), head.at("has_trunk")};
        return updateFrom(head, archive);
    });
}

}
