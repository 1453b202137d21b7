#include "app/cli/command.h"
#include "app/experiments/jobs/job_process.h"
#include "app/service/graphics_access.h"

#ifdef EVOSCOPE_DESKTOP
#include "app/desktop/desktop_graphics.h"
#endif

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
std::unique_ptr<Command> serveCommand();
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
#ifdef EVOSCOPE_DESKTOP
    const std::unique_ptr<Graphics> desktop = makeDesktopGraphics();
    lentGraphics = desktop.get();
#endif
    return dispatch("evoscope",
                    {windowCommand(), runCommand(), resumeCommand(), infoCommand(), exportCommand(), scoreCommand(),
                     predictCommand(), sweepCommand(), tuneCommand(), listCommand(), doctorCommand(), serveCommand()},
                    count, arguments);
}
