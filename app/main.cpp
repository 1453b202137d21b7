#include "app/commands/command.h"
#include "app/commands/display.h"
#include "app/trials/job_process.h"

#include <csignal>

namespace evoscope {

std::unique_ptr<Command> doctorCommand();
std::unique_ptr<Command> exportCommand();
std::unique_ptr<Command> infoCommand();
std::unique_ptr<Command> listCommand();
std::unique_ptr<Command> predictCommand();
std::unique_ptr<Command> resumeCommand();
std::unique_ptr<Command> runCommand();
std::unique_ptr<Command> scoreCommand();
std::unique_ptr<Command> sweepCommand();
std::unique_ptr<Command> tuneCommand();
std::unique_ptr<Command> windowCommand();

}

int main(int count, char** arguments)
{
    using namespace evoscope;
    std::signal(SIGXFSZ, SIG_IGN); // A limit on file size is then an error like a full disk, and not a crash.
    if (count == 3 && arguments[1] == performJobFlag)
        return performForParent(arguments[2]);
    const int status =
        dispatch("evoscope",
                 {windowCommand(), runCommand(), resumeCommand(), infoCommand(), exportCommand(), scoreCommand(),
                  predictCommand(), sweepCommand(), tuneCommand(), listCommand(), doctorCommand()},
                 count, arguments);
    stopWidgets();
    return status;
}
