#include "app/runs/recorder.h"

#include "gpu/core/stopwatch.h"

namespace evoscope {

using namespace std::chrono_literals;

Recorder::Recorder(RunWriter writer, Path path)
    : m_writer(std::make_unique<RunWriter>(std::move(writer))), m_path(std::move(path)),
      m_thread([this](const std::stop_token& stop) { writeRegularly(stop); })
{
}

void Recorder::add(Entry entry)
{
    const std::scoped_lock lock(m_mutex);
    if (entry.checkpoint)
        m_checkpointSeconds = INFINITY;
    if (m_pending) {
        m_pending->append(std::move(entry));
    } else {
        m_pending = std::move(entry);
        m_added.notify_one();
    }
}

void Recorder::flush()
{
    const std::scoped_lock writing(m_writing);
    std::unique_lock lock(m_mutex);
    if (!m_pending)
        return;
    Entry entry = std::move(*m_pending);
    m_pending.reset();
    lock.unlock();

    const Stopwatch stopwatch;
    try {
        thin(entry.snapshots);
        m_writer->write(entry);
    } catch (const std::exception& error) {
        lock.lock();
        m_failure = messageOf(error);
        entry.append(std::move(m_pending).value_or(Entry()));
        m_pending = std::move(entry);
        throw;
    }
    lock.lock();
    m_failure.clear();
    if (entry.checkpoint && !(m_pending && m_pending->checkpoint))
        m_checkpointSeconds = stopwatch.seconds();
}

void Recorder::saveAs(const Path& path)
{
    if (std::error_code ignored; !equivalent(path, m_path, ignored)) {
        const std::scoped_lock writing(m_writing);
        m_writer = std::make_unique<RunWriter>(m_writer->saveAs(path));
        m_path = path;
    }
    flush();
}

Entry Recorder::contents(const Problem& problem)
{
    const std::scoped_lock writing(m_writing);
    Entry all = m_writer->contents(problem);
    const std::scoped_lock lock(m_mutex);
    all.append(m_pending.value_or(Entry()));
    all.checkpoint = nullptr;
    return all;
}

std::string Recorder::bytes()
{
    flush();
    const std::scoped_lock writing(m_writing);
    return m_writer->bytes();
}

std::string Recorder::failure() const
{
    const std::scoped_lock lock(m_mutex);
    return m_failure;
}

double Recorder::checkpointSeconds() const
{
    const std::scoped_lock lock(m_mutex);
    return m_checkpointSeconds;
}

void Recorder::writeRegularly(const std::stop_token& stop)
{
    for (bool isLast = false; !isLast;) {
        {
            std::unique_lock lock(m_mutex);
            m_added.wait(lock, stop, [&] { return m_pending.has_value(); });
            m_added.wait_for(lock, stop, 400ms, [] { return false; }); // Lets entries gather.
        }
        isLast = stop.stop_requested();
        try {
            flush();
        } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): failure() reports it.
        }
    }
}

}
