#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "core/base/errors.h"
#include "ui/files/file_actions.h"
#include "ui/files/recovery.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QScreen>

namespace odescope::commands {

int window(const std::string& file, int argc, char** argv) {
#ifdef Q_OS_LINUX
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty))
        throw InputError(
            "There is no display to open the window on. The subcommands need none; see `odescope --help`.");
#endif
    const QApplication application(argc, argv);
    QApplication::setOrganizationName(QStringLiteral("odescope"));
    QApplication::setApplicationName(QStringLiteral("odescope"));
    QApplication::setApplicationVersion(QStringLiteral(ODESCOPE_VERSION));
    QApplication::setDesktopFileName(QStringLiteral("odescope"));
    MainWindow main;
    // On a small screen the title bar would push the window's lower edge out of sight.
    constexpr int titleBar = 40;
    if (main.height() + titleBar > main.screen()->availableSize().height())
        main.showMaximized();
    else
        main.show();
    if (!file.empty())
        QTimer::singleShot(0, &main, [&] { main.files().open(QString::fromStdString(file)); });
    // A closing terminal or session cannot be asked about unsaved work, so that is left for the next start.
    const auto leave = [&] {
        main.recovery().leaveBehind();
        QApplication::exit(1);
    };
    const Interruption interruption;
    const std::stop_callback onSignal(interruption.token(),
                                      [&] { QMetaObject::invokeMethod(&main, leave, Qt::QueuedConnection); });
    return QApplication::exec();
}

} // namespace odescope::commands
