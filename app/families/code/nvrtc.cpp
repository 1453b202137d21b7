#include "app/families/code/nvrtc.h"

#include "app/io/scope_exit.h"
#include "gpu/core/activity.h"
#include "gpu/core/errors.h"

#include <algorithm>
#include <dlfcn.h>
#include <fmt/format.h>
#include <mutex>

namespace evoscope {
namespace {

/// NVRTC loads this by its name alone, which finds it outside the system's folders only if it is loaded already.
void loadBuiltins(void* nvrtc)
{
    auto* const version = reinterpret_cast<int (*)(int*, int*)>(dlsym(nvrtc, "nvrtcVersion"));
    Dl_info origin{};
    int major = 0;
    int minor = 0;
    if (version && version(&major, &minor) == 0 && dladdr(reinterpret_cast<void*>(version), &origin) != 0)
        dlopen(Path(origin.dli_fname).replace_filename(fmt::format("libnvrtc-builtins.so.{}.{}", major, minor)).c_str(),
               RTLD_NOW);
}

void* nvrtcLibrary()
{
    static void* const library = []() -> void* {
        const char* given = std::getenv("CUDA_PATH");
        const Path toolkit = given ? given : "/usr/local/cuda";
        for (const Path& folder : {Path(), toolkit / "lib64", toolkit / "lib"}) {
            for (const char* name : {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"}) {
                if (void* found = dlopen((folder / name).c_str(), RTLD_NOW)) {
                    loadBuiltins(found);
                    return found;
                }
            }
        }
        return nullptr;
    }();
    return library;
}

/// Every function of NVRTC takes ints and pointers, and returns 0 for success.
template <class... Arguments>
int callNvrtc(const std::string& name, Arguments... arguments)
{
    void* const function = hasNvrtc() ? dlsym(nvrtcLibrary(), ("nvrtc" + name).c_str()) : nullptr;
    if (!function)
        throw DeviceError("Code of your own needs NVRTC to run on the GPU. Install the CUDA Toolkit, or set "
                          "CUDA_PATH to it, or use --device cpu.");
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

std::string resultOf(void* program, const std::string& what)
{
    std::size_t size = 0;
    callNvrtc("Get" + what + "Size", program, &size);
    std::string bytes(size, 0);
    callNvrtc("Get" + what, program, bytes.data());
    return bytes;
}

std::string architectureFor(int capability)
{
    int count = 0;
    callNvrtc("GetNumSupportedArchs", &count);
    std::vector<int> known(count);
    callNvrtc("GetSupportedArchs", known.data());
    return std::ranges::count(known, capability) > 0 ? fmt::format("sm_{}", capability) : "compute_75";
}

}

bool hasNvrtc()
{
    return nvrtcLibrary() != nullptr;
}

std::string compileForGpu(const SourceFile& source, int capability, const std::string& macro)
{
    static std::mutex mutex; // The runs of a sweep then wait for one compilation, and find it in the cache.
    const std::scoped_lock lock(mutex);
    int major = 0;
    int minor = 0;
    callNvrtc("Version", &major, &minor);
    const std::string architecture = "-arch=" + architectureFor(capability);
    const std::string definition = "-D" + macro;
    std::vector options{"-std=c++20", "-default-device", "--use_fast_math", "-w", architecture.c_str()};
    if (!macro.empty())
        options.push_back(definition.c_str());

    return readFile(
        source.cached(fmt::format("{}.{} {}", major, minor, fmt::join(options, " ")), [&](const Path& path) {
            const Activity activity("Compiling the " + source.noun() + " for the GPU");
            std::vector<const char*> names;
            std::vector<const char*> contents;
            for (const auto& [name, content] : source.files()) {
                if (name != SourceFile::mainFile) {
                    names.push_back(name.c_str());
                    contents.push_back(content.c_str());
                }
            }
            void* program = nullptr;
            if (callNvrtc("CreateProgram", &program, source.files().at(SourceFile::mainFile).c_str(),
                          SourceFile::mainFile, int(names.size()), contents.data(), names.data()) != 0)
                throw DeviceError("NVRTC could not start.");
            const ScopeExit cleanUp([&] { callNvrtc("DestroyProgram", &program); });
            constexpr int faultOfSource = 6;
            const int result = callNvrtc("CompileProgram", program, int(options.size()), options.data());
            if (result == faultOfSource)
                source.refuse(resultOf(program, "ProgramLog"));
            if (result != 0)
                throw DeviceError(
                    fmt::format("NVRTC does not work, through no fault of your code. Check the CUDA Toolkit "
                                "and CUDA_PATH, or use --device cpu.\n{}",
                                resultOf(program, "ProgramLog").c_str()));
            writeFile(path, resultOf(program, architecture.ends_with("compute_75") ? "PTX" : "CUBIN"));
        }));
}

}
