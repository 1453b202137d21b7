#include "app/python/bindings.h"
#include "gpu/core/deep_copy.h"
#include "gpu/search/vector_search.h"

#include <mutex>

namespace evoscope::python {
namespace {

/// Other libraries have streams of their own, so each exchange waits for the whole device. That takes microseconds.
class AskAndTell {
public:
    AskAndTell(const std::string& algorithm, const std::vector<float>& start, const Settings& settings,
               const std::string& device, int threads)
        : m_queue(std::make_shared<Queue>(openDevice({device, threads}).stream)), m_dimensions(std::ssize(start)),
          m_search(makeVectorSearch(algorithm, start, settings, stream()))
    {
    }

    AskAndTell(const AskAndTell&) = delete;
    AskAndTell& operator=(const AskAndTell&) = delete;

    ~AskAndTell()
    {
        const std::scoped_lock lock(m_queue->mutex);
        m_search = nullptr;
    }

    int population() const { return m_search->population(); }
    std::string device() const { return stream().device().id(); }

    /// Each call has memory of its own, so that an array which the caller keeps never changes.
    nb::object ask(bool wantsHost)
    {
        auto samples = std::make_unique<Samples>(m_queue);
        std::vector<float> copy;
        const bool copies = wantsHost && stream().device().isGpu();
        alone([&] {
            samples->cells = {stream(), population() * m_dimensions};
            m_search->ask(view(samples->cells));
            copy = copies ? download(samples->cells, stream()) : copy;
            stream().synchronize();
        });
        const std::array shape{std::size_t(population()), std::size_t(m_dimensions)};
        if (copies)
            return arrayOf(std::move(copy), {shape.begin(), shape.end()});
        float* const cells = samples->cells.data();
        const nb::capsule owner(samples.release(), [](void* held) noexcept { delete static_cast<Samples*>(held); });
        if (wantsHost)
            return nb::ndarray<nb::numpy, float>(cells, 2, shape.data(), owner).cast();
        return nb::ndarray<nb::array_api, float>(cells, 2, shape.data(), owner, nullptr, nb::dtype<float>(),
                                                 stream().device().isGpu() ? nb::device::cuda::value
                                                                           : nb::device::cpu::value,
                                                 stream().device().index)
            .cast();
    }

    void tell(const nb::ndarray<const float, nb::ndim<1>, nb::c_contig>& losses)
    {
        const Span<float> given{const_cast<float*>(losses.data()), i64(losses.size())};
        const bool isOnHost = losses.device_type() == nb::device::cpu::value;
        const DeviceInfo& ours = stream().device();
        if (given.size != population())
            throw InputError(
                fmt::format("tell() takes {} losses, one for each sample, not {}.", population(), given.size));
        if (!isOnHost &&
            !(ours.isGpu() && losses.device_type() == nb::device::cuda::value && losses.device_id() == ours.index))
            throw InputError("The losses must be on the CPU, or on the search's own device, " + ours.id() + ".");
        alone([&] {
            if (isOnHost)
                m_search->tell(view(upload(std::vector(given.begin(), given.end()), stream())));
            else
                m_search->tell(given);
            stream().synchronize(); // The caller may then free its array.
        });
    }

    nb::object mean()
    {
        std::vector<float> copy;
        alone([&] { copy = download(m_search->mean(), stream()); });
        return arrayOf(std::move(copy));
    }

private:
    /// The caller's arrays may outlive the search, and be freed on any thread.
    struct Queue {
        std::unique_ptr<Stream> stream;
        std::mutex mutex;
    };

    struct Samples {
        explicit Samples(std::shared_ptr<Queue> queue) : queue(std::move(queue)) {}
        Samples(const Samples&) = delete;
        Samples& operator=(const Samples&) = delete;

        ~Samples()
        {
            const std::scoped_lock lock(queue->mutex);
            cells = {};
        }

        std::shared_ptr<Queue> queue;
        DeviceArray<float> cells;
    };

    Stream& stream() const { return *m_queue->stream; }

    void alone(const std::function<void()>& work) const
    {
        const nb::gil_scoped_release unlock;
        const std::scoped_lock lock(m_queue->mutex);
        stream().synchronizeDevice();
        work();
    }

    std::shared_ptr<Queue> m_queue;
    i64 m_dimensions;
    std::unique_ptr<VectorSearch> m_search;
};

}

void bindSearch(nb::module_& module)
{
    nb::class_<AskAndTell>(module, "Search")
        .def(nb::init<const std::string&, const std::vector<float>&, const Settings&, const std::string&, int>())
        .def_prop_ro("population", &AskAndTell::population)
        .def_prop_ro("device", &AskAndTell::device)
        .def("ask", &AskAndTell::ask)
        .def("tell", &AskAndTell::tell)
        .def("mean", &AskAndTell::mean);
}

}
