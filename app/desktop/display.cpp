#include "app/desktop/display.h"

#include <QApplication>
#include <QLoggingCategory>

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
        static char name[] = "evoscope";
        static char* arguments[] = {name, nullptr};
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
