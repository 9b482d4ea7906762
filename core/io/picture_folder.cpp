#include "core/io/picture_folder.h"

#include "core/base/errors.h"
#include "core/base/thread_pool.h"
#include "core/config/limits.h"
#include "core/io/picture_file.h"

#include <QDirIterator>

namespace odescope {
namespace {

/// Pictures that all have one size up to this keep it. Others are scaled to the usual side.
constexpr int largestKeptSide = 64;
constexpr int usualSide = 32;

/// Hidden entries, and what archivers and file managers leave behind.
bool isLitter(const QString& name) {
    return name.startsWith(u'.') || name == u"__MACOSX" || name == u"Thumbs.db" || name == u"desktop.ini";
}

/// Numbers by their value, so that class 10 follows class 9; then names.
bool comesFirst(const QString& a, const QString& b) {
    const auto key = [](const QString& name) {
        bool isNumber = false;
        const qlonglong number = name.toLongLong(&isNumber);
        return std::tuple(!isNumber, number, name.toCaseFolded(), name);
    };
    return key(a) < key(b);
}

QStringList subfoldersOf(const QDir& folder) {
    QStringList names = folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    names.removeIf(isLitter);
    std::ranges::sort(names, comesFirst);
    return names;
}

/// The files of a folder, and the class of each.
class Listing {
public:
    explicit Listing(const QString& path) : root_(path) {
        if (!QFileInfo(path).isDir()) {
            root_ = QFileInfo(path).dir();
            files << QFileInfo(path).fileName();
            return;
        }
        const QStringList folders = subfoldersOf(root_);
        const auto named = [&](std::initializer_list<QStringView> names) {
            for (const QStringView name : names)
                for (const QString& folder : folders)
                    if (folder.compare(name, Qt::CaseInsensitive) == 0 && !subfoldersOf(root_.filePath(folder)).empty())
                        return folder;
            return QString();
        };
        const QString train = named({u"train", u"training"});
        addClassesIn(root_.filePath(train));
        if (const QString test = named({u"test", u"testing", u"val", u"valid", u"validation"}); !train.isEmpty()) {
            const qsizetype before = files.size();
            if (!test.isEmpty())
                addClassesIn(root_.filePath(test));
            testFiles = static_cast<int>(files.size() - before);
            for (const QString& other : folders)
                if (other != train && other != test)
                    leftOut << other + u'/';
        }
        if (files.empty())
            addPicturesIn(root_, QDirIterator::NoIteratorFlags);
        else
            for (const QString& loose : root_.entryList(QDir::Files))
                if (!isLitter(loose))
                    leftOut << loose;
    }

    Path pathOf(int index) const { return root_.filePath(files[index]).toStdString(); }

    QStringList files; ///< relative to the folder
    QStringList classes;
    std::vector<int> labels;
    int testFiles = 0;
    QStringList leftOut;

private:
    void addPicturesIn(const QDir& folder, QDirIterator::IteratorFlags reach) {
        QStringList found;
        for (QDirIterator entries(folder.path(), QDir::Files, reach); entries.hasNext();) {
            const QString name = root_.relativeFilePath(entries.next());
            if (std::ranges::none_of(name.split(u'/'), isLitter))
                (hasPictureName(name.toStdString()) ? found : leftOut) << name;
            if (files.size() + found.size() + leftOut.size() > limits::pictureFiles)
                throw InputError("{} has more files than the limit of {}.", root_.path().toStdString(),
                                 limits::pictureFiles);
        }
        found.sort();
        files << found;
    }

    void addClassesIn(const QDir& folder) {
        for (const QString& name : subfoldersOf(folder)) {
            addPicturesIn(folder.filePath(name), QDirIterator::Subdirectories);
            if (files.size() == std::ssize(labels))
                continue;
            // The test folder may write a class in other letter case than the training folder.
            const auto known = std::ranges::find_if(classes, [&](const QString& each) {
                return each == name ||
                       (trainingClasses_ > 0 && !classes.contains(name) && each.toCaseFolded() == name.toCaseFolded());
            });
            labels.resize(files.size(), static_cast<int>(known - classes.begin()));
            if (known == classes.end())
                classes << name;
            if (trainingClasses_ > 0 && classes.size() > trainingClasses_)
                throw InputError("{} has the class \"{}\", which the training folder lacks.",
                                 folder.path().toStdString(), name.toStdString());
            if (classes.size() > limits::classes)
                throw InputError("{} has more classes than the limit of {}.", folder.path().toStdString(),
                                 limits::classes);
        }
        trainingClasses_ = classes.size();
    }

    QDir root_;
    qsizetype trainingClasses_ = 0;
};

ImageShape shapeFor(const Listing& listing, Names& notes) {
    const ImageShape first = pictureShape(listing.pathOf(0));
    bool kept = std::max(first.height, first.width) <= largestKeptSide;
    for (int i = 1; kept && i < listing.files.size(); ++i)
        kept = pictureShape(listing.pathOf(i)) == first;
    if (kept)
        return first;
    notes.push_back(
        fmt::format("The images are scaled to {0}×{0} pixels; model.image_size sets another size.", usualSide));
    return {usualSide, usualSide};
}

/// Files that are stored in colour often hold only grey.
void dropUnusedColour(Images& images) {
    const int pixels = images.shape.pixels();
    Grid<std::uint8_t> grey;
    for (int row = 0; row < images.bytes.rows(); ++row) {
        const std::span<const std::uint8_t> bytes = images.bytes.row(row);
        if (!std::equal(bytes.begin() + pixels, bytes.end(), bytes.begin()))
            return;
        grey.append(bytes.first(pixels));
    }
    images.bytes = std::move(grey);
}

} // namespace

Import readPictures(const Path& path, const ModelSettings& model) {
    const Listing listing(QString::fromStdString(path.string()));
    const int size = static_cast<int>(listing.files.size());
    if (size == 0)
        throw InputError(
            "{} holds no images. It needs PNG or JPEG files in one subfolder for each class, IDX files, or "
            "CIFAR-10 batches.",
            path.string());
    Import result;
    if (!listing.leftOut.empty())
        result.notes.push_back(fmt::format(
            "Left out, as not a class's PNG or JPEG file: {}{}.", std::ranges::min(listing.leftOut).toStdString(),
            listing.leftOut.size() > 1 ? fmt::format(" and {} more", listing.leftOut.size() - 1) : ""));

    Images images{model.imageSize.empty() ? shapeFor(listing, result.notes) : model.imageShape(), {}};
    const int bytes = (model.inputs == 1 ? 1 : colourChannels) * images.shape.pixels();
    requireRoomFor(size, bytes);
    images.bytes.assign(size, bytes);
    std::atomic<bool> failed = false;
    ThreadPool().run(size, [&](int index, int /*worker*/) {
        try {
            if (!failed)
                readPicture(listing.pathOf(index), images.shape, images.bytes.row(index));
        } catch (const InputError&) {
            failed = true;
            throw;
        }
    });
    if (model.inputs == 0)
        dropUnusedColour(images);

    result.dataset = {
        .labels = listing.labels, .images = std::make_shared<Images>(std::move(images)), .testRows = listing.testFiles};
    for (const QString& name : listing.classes)
        result.dataset.names.classes.push_back(name.toStdString());
    for (const QString& name : listing.files)
        result.files.push_back(name.toStdString());
    return result;
}

} // namespace odescope
