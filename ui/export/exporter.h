#pragma once

#include "ui/export/export_job.h"
#include "ui/export/sheet.h"
#include "ui/jobs/figure_queue.h"

#include <QProcess>
#include <QTemporaryDir>

namespace odescope {

class Framing;

/// Makes one figure or animation while the event loop goes on. Deleting it cancels, and leaves any old file whole.
class Exporter : public QObject {
    Q_OBJECT

public:
    /// Without a path it only fills sheet(). Throws InputError or JobError if it cannot begin.
    Exporter(ExportJob job, Path path);
    ~Exporter() override;

    const Sheet& sheet() const { return sheet_; }

signals:
    void progressed(double fraction);
    /// Empty if all went well.
    void finished(const QString& error);

private:
    void startEncoder();
    void settle(int roundsLeft);
    void compose(const std::vector<ExportJob>& stills, bool mayReframe, const std::function<void(bool moved)>& then);
    void nextFrame();
    int framesToSend() const { return paletteFrames_ + job_.frames(); }
    void finish(const std::function<void()>& write);

    ExportJob job_;
    Path path_;
    std::string extension_;
    Sheet sheet_;
    std::shared_ptr<std::vector<Framing>> framings_;
    std::optional<QTemporaryDir> scratch_;
    QProcess encoder_;
    int paletteFrames_ = 0;
    int frame_ = 0;
    bool waitsForEncoder_ = false;
    bool done_ = false;
    FigureQueue queue_;
};

} // namespace odescope
