#include "app/desktop/display.h"

#include <QApplication>
#include <QLoggingCategory>
#include <filesystem>

namespace evoscope {

bool startWidgets(bool wantsScreen)
{
    if (!QCoreApplication::instance()) {
        // Qt tries a list in turn, where a single platform that fails would abort the program.
        if (!wantsScreen)
            qputenv("QT_QPA_PLATFORM", "offscreen");
        else if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
            qputenv("QT_QPA_PLATFORM", !qEnvironmentVariableIsEmpty("DISPLAY")           ? "xcb;offscreen"
                                       : !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") ? "wayland;offscreen"
                                                                                         : "offscreen");
        QLoggingCategory::setFilterRules("default.warning=false\nqt.qpa.*=false\nqt.core.locale=false");
        static int count = 1;
        // Later versions of Qt find the program's folder through this.
        static std::string program = std::filesystem::read_symlink("/proc/self/exe");
        static char* arguments[] = {program.data(), nullptr};
        QCoreApplication::setApplicationName("evoscope");
        new QApplication(count, arguments);
        QGuiApplication::setDesktopFileName("evoscope");
    }
    return QGuiApplication::platformName() != "offscreen" && QGuiApplication::platformName() != "minimal";
}

void stopWidgets()
{
    delete QCoreApplication::instance();
}

}
