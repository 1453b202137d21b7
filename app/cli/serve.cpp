#include "app/cli/command.h"
#include "app/cli/terminal.h"
#include "app/service/remote/server.h"

namespace evoscope {
namespace {

class ServeCommand final : public Command {
public:
    ServeCommand() : Command("serve", "Evolve a run for another computer, which starts this through --on or --via") {}

    void declare(Arguments&) override {}

    int execute() override
    {
        remote::relay([](int listener, const std::string& id) {
            catchInterrupts();
            remote::ownRun(listener, id, interruptDescriptor());
        });
        return exit_status::done;
    }
};

}

std::unique_ptr<Command> serveCommand()
{
    return std::make_unique<ServeCommand>();
}

}
