#include "app/families/functions/lent_function.h"
#include "app/python/bindings.h"
#include "app/service/run.h"
#include "gpu/networks/vector_environment.h"

namespace evoscope::python {
namespace {

/// Calls Python from the engine. An exception must not unwind a generation, so it waits here until the slice is over.
class Callee {
public:
    explicit Callee(nb::object object) : m_object(std::move(object)) {}
    Callee(const Callee&) = delete;
    Callee& operator=(const Callee&) = delete;

    ~Callee()
    {
        const nb::gil_scoped_acquire lock;
        m_object.reset();
    }

    bool call(const std::function<void(const nb::object&)>& work)
    {
        const nb::gil_scoped_acquire lock;
        try {
            work(m_object);
        } catch (...) {
            m_error = std::current_exception();
        }
        return !m_error;
    }

    void rethrow()
    {
        if (m_error)
            std::rethrow_exception(std::exchange(m_error, nullptr));
    }

private:
    nb::object m_object;
    std::exception_ptr m_error;
};

template <class T>
nb::object rowsOf(Span<T> cells, i64 rows)
{
    return arrayOf(std::vector(cells.begin(), cells.end()), {std::size_t(rows), std::size_t(cells.size / rows)});
}

template <class T>
void copyFrom(nb::handle array, Span<T> to)
{
    const auto from = nb::cast<nb::ndarray<const T, nb::c_contig, nb::device::cpu>>(array);
    if (i64(from.size()) != to.size)
        throw InputError(fmt::format("An array has {} numbers where {} are needed.", from.size(), to.size));
    std::copy_n(from.data(), to.size, to.data);
}

class PythonEnvironment final : public VectorEnvironment {
public:
    PythonEnvironment(std::shared_ptr<Callee> callee, int copies) : m_callee(std::move(callee)), m_copies(copies) {}

    int copies() const override { return m_copies; }

    bool reset(Span<u32> seeds, Span<float> inputs) override
    {
        return m_callee->call([&](const nb::object& environment) {
            copyFrom(environment.attr("reset")(std::vector(seeds.begin(), seeds.end())), inputs);
        });
    }

    bool step(Span<float> outputs, Span<float> inputs, Span<float> rewards, Span<bool> ends) override
    {
        return m_callee->call([&](const nb::object& environment) {
            const nb::object result = environment.attr("step")(rowsOf(outputs, m_copies));
            copyFrom(result[0], inputs);
            copyFrom(result[1], rewards);
            copyFrom(result[2], ends);
        });
    }

private:
    std::shared_ptr<Callee> m_callee;
    int m_copies;
};

/// A run under way. Python has the loop, so that Ctrl-C and progress need nothing special.
class Evolving {
public:
    /// `lent` is None, a function of an array of points, or an environment.
    Evolving(Request request, const nb::object& lent, bool resumes) : m_callee(std::make_shared<Callee>(lent))
    {
        const std::any forInput = lentFor(lent);
        const nb::gil_scoped_release unlock;
        if (resumes) {
            m_run = Run::resume(request, forInput);
            return;
        }
        if (request.given) {
            auto input = std::make_shared<Input>(*request.given);
            input->lent = forInput;
            request.given = input;
        }
        Plan plan = makePlan(request);
        warnings = plan.setup.warnings;
        m_run = std::make_unique<Run>(std::move(plan.setup), request.device);
        m_run->setRules(plan.rules);
        if (const auto warning = m_run->keep(request.output))
            warnings.push_back(*warning);
    }

    /// Returns false once a rule is met.
    bool advance()
    {
        if (!m_run->reasonToStop().empty())
            return false;
        const nb::gil_scoped_release unlock;
        m_run->advance();
        m_callee->rethrow();
        return true;
    }

    const Run& run() const { return *m_run; }

    /// Completes the file, and lets go of it and of the device.
    RunRecord finish()
    {
        const nb::gil_scoped_release unlock;
        const std::unique_ptr<Run> ending = std::move(m_run);
        ending->finish();
        RunRecord record = ending->record();
        try {
            ending->recorder()->flush();
        } catch (const std::exception& error) {
            warnings.push_back(messageOf(error) + " The file holds the run as it was earlier.");
        }
        std::ranges::copy(reviewOf(record.setup.problem, record.snapshots), std::back_inserter(warnings));
        return record;
    }

    void abandon()
    {
        const nb::gil_scoped_release unlock;
        m_run = nullptr;
    }

    std::vector<std::string> warnings;

private:
    std::any lentFor(const nb::object& lent) const
    {
        if (lent.is_none())
            return {};
        if (nb::hasattr(lent, "copies"))
            return std::shared_ptr<VectorEnvironment>(
                std::make_shared<PythonEnvironment>(m_callee, nb::cast<int>(lent.attr("copies"))));
        return LentFunction([callee = m_callee](i64 count, Span<double> points, Span<double> values) {
            return callee->call([&](const nb::object& function) { copyFrom(function(rowsOf(points, count)), values); });
        });
    }

    std::shared_ptr<Callee> m_callee;
    std::unique_ptr<Run> m_run;
};

}

void bindEvolving(nb::module_& module)
{
    nb::class_<Evolving>(module, "Evolving")
        .def(nb::init<Request, const nb::object&, bool>(), nb::arg("request"), nb::arg("lent").none(),
             nb::arg("resumes"))
        .def("advance", &Evolving::advance)
        .def("finish", &Evolving::finish)
        .def("abandon", &Evolving::abandon)
        .def("take_warnings", [](Evolving& self) { return std::exchange(self.warnings, {}); })
        .def_prop_ro("generations", [](const Evolving& self) { return self.run().manifest().generations; })
        .def_prop_ro("best", [](const Evolving& self) { return self.run().manifest().best; })
        .def_prop_ro("path", [](const Evolving& self) {
            const Path& path = self.run().recorder()->path();
            return path.empty() ? std::nullopt : std::optional(absolute(path));
        });
}

}
