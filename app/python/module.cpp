#include "app/python/bindings.h"

namespace nb = nanobind;

NB_MODULE(_core, module) // NOLINT
{
    using namespace evoscope;
    nb::set_leak_warnings(false); // Python need not free a script's last objects, and that is no news to its user.
    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const InputError& error) {
            const std::string text = error.what(); // It may quote bytes that are not UTF-8.
            PyErr_SetObject(PyExc_ValueError,
                            nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace")).ptr());
        }
    });
    module.attr("version") = EVOSCOPE_VERSION;
    module.def("is_stop_key", [](const std::string& key) { return isStopKey(key); });

    nb::class_<Request>(module, "Request")
        .def("__init__",
             [](Request* self, const Path& input, std::string algorithm, const Path& config, Settings settings,
                Settings stop, std::string device, int threads, const Path& output, bool trust) {
                 new (self) Request{input,           std::move(algorithm),         config, std::move(settings),
                                    std::move(stop), {std::move(device), threads}, output, Trust(trust)};
             })
        .def("give", [](Request& request, std::string format, std::string content) {
            request.given = std::make_shared<Input>(Input{request.input, std::move(format), std::move(content)});
        });
    python::bindStoredRun(module);
    python::bindEvolving(module);
    python::bindRecording(module);
    python::bindSearch(module);
}
