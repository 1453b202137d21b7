#include "app/families/bodies/mjcf.h"

#include "app/families/bodies/mujoco/model_import.h"
#include "app/families/bodies/mujoco/mujoco_physics.h"
#include "app/io/pattern.h"
#include "app/io/scope_exit.h"
#include "gpu/core/text.h"

#include <mutex>

namespace evoscope {
namespace {

/// Stands between MuJoCo and the disk.
class ModelFiles {
public:
    explicit ModelFiles(const Reading& reading)
        : m_attachments(reading.attachments), m_main(("/" / Path(reading.input.name)).lexically_normal()),
          m_text(reading.input.text())
    {
        // With a prefix of n letters, MuJoCo would count the first n letters of every path as part of its folder.
        m_provider.prefix = nullptr;
        m_provider.data = this;
        m_provider.mount = [](mjResource*) { return 1; };
        m_provider.close = [](mjResource*) {};
        m_provider.open = [](mjResource* resource) {
            resource->data =
                const_cast<std::string*>(static_cast<ModelFiles*>(resource->provider->data)->find(resource->name));
            return int(resource->data != nullptr);
        };
        m_provider.read = [](mjResource* resource, const void** bytes) {
            *bytes = static_cast<const std::string*>(resource->data)->data();
            return int(static_cast<const std::string*>(resource->data)->size());
        };
        // MuJoCo cannot mount the root itself.
        EVO_MUJOCO(mj_defaultVFS)(&m_vfs);
        EVO_MUJOCO(mj_mountVFS)(&m_vfs, ("/" / *++m_main.begin()).c_str(), &m_provider);
        for (std::error_code ignored; const auto& entry : std::filesystem::directory_iterator("/", ignored))
            EVO_MUJOCO(mj_mountVFS)(&m_vfs, entry.path().c_str(), &m_provider);
    }

    ModelFiles(const ModelFiles&) = delete;
    ModelFiles& operator=(const ModelFiles&) = delete;
    ~ModelFiles() { EVO_MUJOCO(mj_deleteVFS)(&m_vfs); }

    const char* main() const { return m_main.c_str(); }
    const mjVFS* vfs() const { return &m_vfs; }
    bool hasReadOthers() const { return !m_others.empty(); }

private:
    const std::string* find(const Path& path)
    try {
        if (path == m_main)
            return &m_text;
        const std::scoped_lock lock(m_mutex); // Meshes are compiled on several threads.
        if (!m_others.contains(path)) {
            const std::string& bytes = m_attachments.file(path);
            m_others.emplace(path, extensionOf(path) == ".xml" ? decodeText(path, bytes) : bytes);
        }
        return &m_others.at(path);
    } catch (const std::exception&) {
        return nullptr; // MuJoCo tries another place, or reports it.
    }

    Attachments& m_attachments;
    Path m_main;
    std::string m_text;
    std::map<Path, std::string> m_others;
    std::mutex m_mutex;
    mjpResourceProvider m_provider{};
    mjVFS m_vfs{};
};

std::string onOneLine(std::string_view message)
{
    std::vector<std::string> lines = split(message, '\n');
    std::erase(lines, "");
    std::string text = joined(lines, "; ");
    std::erase_if(text, [](char letter) { return std::iscntrl(u8(letter)) != 0; });
    return abbreviated(text, 500);
}

MujocoPointer<mjModel> compileMjcf(const Reading& reading)
{
    const ModelFiles files(reading);
    const auto refusal = [&](const char* message) {
        const auto match = Pattern(R"([Ll]ine (?:number=)?(\d{1,9}))").find(message);
        const i64 line = match && !files.hasReadOthers() ? parseInteger((*match)[1]).value_or(0) : 0;
        return InputError(reading.input.name, line, "MuJoCo cannot read this model. " + onOneLine(message));
    };
    std::array<char, 1000> error{};
    const MujocoPointer<mjSpec> spec(
        EVO_MUJOCO(mj_parseXML)(files.main(), files.vfs(), error.data(), int(error.size())));
    if (!spec)
        throw refusal(error.data());
    MujocoPointer<mjModel> model(EVO_MUJOCO(mj_compile)(spec.get(), files.vfs()));
    if (!model)
        throw refusal(EVO_MUJOCO(mjs_getError)(spec.get()));
    for (int index = 0; index < EVO_MUJOCO(mjs_numWarnings)(spec.get()); ++index)
        reading.warnings.push_back("MuJoCo warns: " + onOneLine(EVO_MUJOCO(mjs_getWarning)(spec.get(), index)));
    return model;
}

}

MujocoModel readMjcf(const Reading& reading)
{
    const std::shared_ptr<const mjModel> compiled = compileMjcf(reading);
    MujocoModel read = importModel(*compiled);
    read.makePhysics = [compiled](std::shared_ptr<const Body> body) {
        return makeMujocoPhysics(compiled, std::move(body));
    };
    return read;
}

}
