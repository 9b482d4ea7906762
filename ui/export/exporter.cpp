#include "ui/export/exporter.h"

#include "core/base/errors.h"
#include "ui/figures/composer.h"

#include <QStandardPaths>

namespace odescope {
namespace {

/// The usual number of solves for a map, which `Stage::detail` multiplies.
constexpr double solvesPerDetail = 2000;
constexpr double mostDetail = 300;
constexpr double filmDetail = 6;
constexpr qint64 mostBytesWaiting = 16 << 20;
constexpr int mostPaletteFrames = 12;

QSize checkedSize(const ExportJob& job) {
    Sheet::requireSize(job.size, job.dpi);
    return job.size;
}

} // namespace

Exporter::Exporter(ExportJob job, Path path)
    : job_(std::move(job)), path_(std::move(path)), extension_(extensionOf(path_)),
      sheet_(checkedSize(job_), job_.places()), framings_(std::make_shared<std::vector<Framing>>(sheet_.size())),
      queue_(availableCores()) {
    constexpr std::array<std::string_view, 6> known{".png", ".svg", ".pdf", ".csv", ".gif", ".mp4"};
    if (!path_.empty() && std::ranges::count(known, extension_) == 0)
        throw InputError("Cannot export to {}: the name must end in .png, .svg, .pdf, .csv, .gif or .mp4.",
                         path_.string());
    if (!path_.empty())
        requireWritable(path_);
    if (isAnimation(extension_))
        startEncoder();
    settle(5);
}

Exporter::~Exporter() {
    encoder_.disconnect(this);
    encoder_.kill();
    encoder_.waitForFinished();
}

void Exporter::startEncoder() {
    const QString program = QStandardPaths::findExecutable(QStringLiteral("ffmpeg"));
    if (program.isEmpty())
        throw JobError("Animations need the program ffmpeg. Install it (on Debian: sudo apt install ffmpeg).");
    const QSize pixels = job_.size * (job_.dpi / Sheet::pixelsPerInch);
    const QString film = scratch_.emplace().filePath(QStringLiteral("film") + text(extension_));
    const QString input = QStringLiteral("-loglevel error -f rawvideo -pix_fmt bgra -s %1x%2 -r %3 -i -")
                              .arg(pixels.width())
                              .arg(pixels.height())
                              .arg(ExportJob::framesPerSecond);
    // A palette made from all frames would make ffmpeg hold them all. So a few from all over the film go ahead of it.
    paletteFrames_ = extension_ == ".gif" ? std::min(mostPaletteFrames, job_.frames()) : 0;
    // H.264 needs even sides.
    const QString output =
        extension_ == ".gif"
            ? QStringLiteral("-vf "
                             "split[a][b];[a]trim=end_frame=%1,palettegen,setpts=0[p];[b]trim=start_frame=%1,setpts="
                             "PTS-STARTPTS[c];[c][p]paletteuse=dither=none:diff_mode=rectangle")
                  .arg(paletteFrames_)
            : QStringLiteral("-vf scale=ceil(iw/2)*2:ceil(ih/2)*2 -c:v libx264 -preset veryfast -crf 18 -pix_fmt "
                             "yuv420p -movflags +faststart");
    connect(&encoder_, &QProcess::bytesWritten, this, [this] {
        if (encoder_.bytesToWrite() < mostBytesWaiting && std::exchange(waitsForEncoder_, false))
            nextFrame();
    });
    const auto conclude = [this, film] {
        finish([&] {
            if (frame_ < framesToSend() || encoder_.exitStatus() != QProcess::NormalExit || encoder_.exitCode() != 0)
                throw JobError(
                    "ffmpeg failed: {}",
                    (encoder_.readAllStandardError().trimmed() + ' ' + encoder_.errorString().toUtf8()).toStdString());
            copyAtomically(film.toStdString(), path_);
        });
    };
    connect(&encoder_, &QProcess::finished, this, conclude);
    connect(&encoder_, &QProcess::errorOccurred, this, conclude, Qt::QueuedConnection);
    encoder_.start(program, input.split(u' ') << output.split(u' ') << QStringLiteral("-metadata")
                                              << QStringLiteral("comment=") + job_.settings().left(30'000) << film);
}

/// Composes the stills in turn, and puts the last on the sheet.
void Exporter::compose(const std::vector<ExportJob>& stills, bool mayReframe, const std::function<void(bool)>& then) {
    std::vector<QSizeF> sizes(sheet_.size());
    for (int i = 0; i < sheet_.size(); ++i)
        sizes[i] = sheet_.canvas(i).panelSize();
    queue_.submit(
        [=, this, framings = framings_](Composer& composer, const std::stop_token& stop) -> FigureQueue::Delivery {
            std::vector<Figure> figures(sizes.size());
            bool reframed = false;
            for (size_t i = 0; i < sizes.size(); ++i) {
                for (const ExportJob& still : stills)
                    figures[i] = composer.compose(still.stage, still.flatViews()[i], sizes[i], (*framings)[i], stop);
                if (!stills.back().captions)
                    figures[i].caption.clear();
                reframed |= mayReframe && (*framings)[i].advance(true);
            }
            return [=, this] {
                bool moved = reframed;
                for (int i = 0; i < sheet_.size(); ++i) {
                    sheet_.setFigure(i, figures[i]);
                    moved |= sheet_.canvas(i).panelSize() != sizes[i];
                }
                if (!done_)
                    then(moved);
            };
        },
        [this](const QString& error) {
            if (!error.isEmpty())
                finish([&] { throw JobError(Message::verbatim(error.toStdString())); });
        });
}

/// Drafts find the size of the panels and their axes; for a film, axes that hold all of it.
void Exporter::settle(int roundsLeft) {
    std::vector<ExportJob> stills{job_};
    for (int i = 0; isAnimation(extension_) && job_.motion == Motion::Training && i < 8; ++i)
        stills.insert(stills.begin(), job_.at(i / 8.0));
    for (ExportJob& still : stills)
        still.stage.detail = 0.2;
    compose(stills, true, [=, this](bool moved) {
        if (moved && roundsLeft > 0) {
            settle(roundsLeft - 1);
        } else if (isAnimation(extension_)) {
            nextFrame();
        } else {
            job_.stage.exhaustive = !path_.empty();
            const QSizeF pixels = sheet_.canvas(0).panelSize() * job_.dpi / Sheet::pixelsPerInch;
            const double wanted = pixels.width() * pixels.height() * count(job_.stage.subjects) / solvesPerDetail;
            job_.stage.detail = std::min(wanted, extension_ == ".csv"    ? filmDetail
                                                 : job_.stage.detail > 1 ? job_.stage.detail
                                                                         : mostDetail);
            compose({job_}, false, [this](bool) {
                finish([&] {
                    if (!path_.empty())
                        writeAtomically(path_, sheet_.file(extension_, job_.dpi, job_.settings()));
                });
            });
        }
    });
}

void Exporter::nextFrame() {
    if (frame_ == framesToSend()) {
        encoder_.closeWriteChannel();
        return;
    }
    ExportJob still = job_.at(frame_ < paletteFrames_ ? 1.0 * frame_ / paletteFrames_
                                                      : 1.0 * (frame_ - paletteFrames_) / job_.frames());
    still.stage.detail = filmDetail;
    compose({still}, false, [this, depth = still.stage.depth, step = still.stage.subjects[0].snapshot->step()](bool) {
        for (int i = 0; i < sheet_.size(); ++i)
            sheet_.canvas(i).setCursors(job_.motion == Motion::Depth ? std::optional(depth) : std::nullopt,
                                        job_.motion == Motion::Training ? std::optional(step) : std::nullopt);
        const QImage image = sheet_.image(job_.dpi);
        encoder_.write(reinterpret_cast<const char*>(image.constBits()), image.sizeInBytes());
        emit progressed(static_cast<double>(++frame_) / framesToSend());
        waitsForEncoder_ = encoder_.bytesToWrite() >= mostBytesWaiting;
        if (!waitsForEncoder_)
            nextFrame();
    });
}

void Exporter::finish(const std::function<void()>& write) {
    if (std::exchange(done_, true))
        return;
    QString problem;
    try {
        write();
    } catch (const std::exception& error) {
        problem = text(explain(error));
    }
    emit finished(problem);
}

} // namespace odescope
