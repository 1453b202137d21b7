#include "app/cli/drive_remotely.h"

#include "app/cli/bound.h"
#include "app/cli/command.h"
#include "app/cli/drive.h"
#include "app/cli/terminal.h"
#include "app/io/file_descriptor.h"

#include <poll.h>
#include <sys/eventfd.h>

namespace evoscope {
namespace {

class RemoteWatch {
public:
    explicit RemoteWatch(const RemoteOptions& options) : m_options(options) {}

    /// Returns once the run rests, and its copy is complete.
    void follow(const RunCommand& beginning)
    {
        const FileDescriptor news(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
        const auto channel = openRemoteChannel(m_options.computer, [&] { eventfd_write(news.get(), 1); });
        channel->send(command::SetDevice{m_options.device});
        channel->send(beginning);
        for (eventfd_t count = 0; !m_status.hasEnded;) {
            std::array<pollfd, 2> sources{
                {{news.get(), POLLIN}, {wasInterrupted() ? -1 : interruptDescriptor(), POLLIN}}};
            if (wasInterrupted() || m_status.state > RunState::Running)
                channel->end();
            poll(sources.data(), sources.size(), -1);
            eventfd_read(news.get(), &count); // First, or an event that comes in between would wake nobody.
            take(channel->receive().value_or(RunEvent()));
        }
        m_bar.reset();
    }

    int conclude() const
    {
        if (m_failure != exit_status::done || m_status.path.empty())
            return m_failure != exit_status::done ? m_failure : exit_status::interrupted;
        if (!m_status.saveFailure.empty())
            throw std::runtime_error("The run could not be saved here. " + m_status.saveFailure);
        const RunRecord record = RunReader(m_status.path, m_trust).record();
        const bool areWritten =
            reportResult(record, m_status.path, m_outputs, m_options.wantsJson, m_options.wantsBound);
        return !areWritten ? exit_status::failure : wasInterrupted() ? exit_status::interrupted : exit_status::done;
    }

private:
    void take(const RunEvent& event)
    {
        if (event.setup) {
            if (m_options.wantsBound)
                requireBound(event.setup->problem);
            m_outputs = championOutputs(m_options.best, *event.setup);
            m_trust = Trust(event.setup->spec.input->isTrusted && !event.setup->spec.input->isProgram());
        }
        for (const UserMessage& message : event.messages) {
            complain(message.text);
            if (message.kind != UserMessage::Kind::Note)
                m_failure = message.kind == UserMessage::Kind::BadInput ? exit_status::badInput : exit_status::failure;
        }
        m_status = event.status.value_or(m_status);
        if (const std::optional<Manifest>& manifest = event.entry.manifest) {
            if (!m_bar)
                m_bar.emplace(parseStopRules(storedRules(*manifest)));
            m_bar->show(*manifest, m_status.activity);
        }
    }

    const RemoteOptions& m_options;
    RunStatus m_status;
    std::vector<Output> m_outputs;
    std::optional<ProgressBar> m_bar;
    Trust m_trust = Trust::Withheld;
    int m_failure = exit_status::done;
};

}

int driveRemotely(const RunCommand& beginning, const RemoteOptions& options)
{
    catchInterrupts();
    RemoteWatch watch(options);
    watch.follow(beginning);
    return watch.conclude();
}

}
