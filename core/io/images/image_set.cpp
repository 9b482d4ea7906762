#include "core/io/images/image_set.h"

#include "core/base/errors.h"
#include "core/io/images/packed_images.h"
#include "core/io/images/picture_file.h"
#include "core/io/images/picture_folder.h"
#include "core/io/images/picture_listing.h"

#include <QDir>
#include <QStandardPaths>

namespace odescope {
namespace {

Import readAny(const Path& path, const ModelSettings& model, Answers answers, const Progress& progress,
               bool asStored = false) {
    const QFileInfo file(QString::fromStdString(path.string()));
    if (!file.exists())
        throw InputError("Cannot open {}: No such file or directory.", path.string());
    QDir folder = file.isDir() ? file.filePath() : file.dir();
    QStringList packed = file.isDir() ? packedFilesIn(folder) : QStringList();
    const Path inner = file.isDir() && packed.empty() ? unwrapped(path) : path;
    if (inner != path) {
        folder = QString::fromStdString(inner.string());
        packed = packedFilesIn(folder);
    } else if (!file.isDir() && !hasPictureName(path)) {
        packed << imagesFileFor(folder, file.fileName());
    }

    Import result = packed.empty() ? readPictures(path, model, answers, progress)
                                   : Import{readPacked(folder, packed, answers, progress), {}};
    if (!packed.empty() && !asStored)
        turnEmnistUpright(result.dataset, packed.front());
    if (answers == Answers::Needed && result.dataset.labels.empty())
        throw InputError("{} has no classes. Put the images of each class in a subfolder of its name.", path.string());
    return result;
}

void nameColumns(Dataset& dataset) {
    ColumnNames& names = dataset.names;
    names.inputs = dataset.images->channels() == 1 ? Names{"grey"} : Names{"red", "green", "blue"};
    names.targets = {"label"};
    if (names.classes.empty())
        names.classes = defaultNames(0, 0, std::ranges::max(dataset.labels) + 1).classes;
}

/// Classes are found by name. Bare numbers count the model's classes, unless it has numbers for names.
void relabel(Dataset& dataset, const Names& known, const Path& path) {
    const Names numbers = defaultNames(0, 0, std::max(count(known), std::ranges::max(dataset.labels) + 1)).classes;
    const Names& own = dataset.names.classes.empty() ? numbers : dataset.names.classes;
    const bool byPlace = dataset.names.classes.empty() && std::ranges::none_of(known, [](const std::string& name) {
                             return name.find_first_not_of("0123456789") == name.npos;
                         });
    const auto indexOf = [&](const std::string& name) {
        for (const auto index : {std::ranges::find(known, name) - known.begin(),
                                 std::ranges::find(known, foldedCase(name), foldedCase) - known.begin(),
                                 byPlace ? std::ranges::find(numbers, name) - numbers.begin() : count(known)})
            if (index < count(known))
                return static_cast<int>(index);
        throw InputError("{} has the class \"{:.60}\", which the model does not know.", path.string(), name);
    };
    std::vector<std::optional<int>> indices(own.size());
    for (int& label : dataset.labels)
        label = indices[label] ? *indices[label] : indices[label].emplace(indexOf(own[label]));
}

} // namespace

bool isImageSet(const Path& path) {
    const QFileInfo file(QString::fromStdString(path.string()));
    return file.isDir() || hasPackedName(file.fileName()) || hasPictureName(path);
}

Import importImages(const Path& path, const ModelSettings& model, const Progress& progress) {
    Import result = readAny(path, model, Answers::Needed, progress);
    Dataset& dataset = result.dataset;
    nameColumns(dataset);
    const Images& images = *dataset.images;
    if (dataset.names.classes.size() < 2)
        throw InputError(Message("{} has only the class \"{}\", and training needs two or more.", path.string(),
                                 dataset.names.classes[0])
                             .then(result.notes.empty() ? Message() : result.notes[0]));
    const auto [height, width] = images.shape;
    const std::array summary{
        images.channels() == 1 ? Message::counted(dataset.size(), "There is %n grey image of {}×{} pixels.",
                                                  "There are %n grey images of {}×{} pixels.", width, height)
                               : Message::counted(dataset.size(), "There is %n colour image of {}×{} pixels.",
                                                  "There are %n colour images of {}×{} pixels.", width, height),
        Message::counted(count(dataset.names.classes), "They are in %n class ({}).", "They are in %n classes ({}).",
                         someOf(dataset.names.classes)),
        dataset.testRows > 0
            ? Message::counted(dataset.testRows, "%n is the set's own test split.", "%n are the set's own test split.")
            : Message()};
    result.notes.insert(result.notes.begin(), Message::joined(summary));
    return result;
}

Import matchImages(const Path& path, const Model& model, Answers answers, const Progress& progress) {
    const ModelSettings& settings = model.experiment.model;
    // A model without a stored split has learned EMNIST as it is stored.
    Import result = readAny(path, settings, answers, progress, model.encoding.holdout.byPlace.has_value());
    Dataset& dataset = result.dataset;
    const Images& images = *dataset.images;
    if (const ImageShape shape = settings.imageShape(); images.shape != shape || images.channels() != settings.inputs)
        throw InputError(Message::counted(
            images.channels(), "{} has images of {}×{} pixels in %n channel, but the model takes {}×{} in {}.",
            "{} has images of {}×{} pixels in %n channels, but the model takes {}×{} in {}.", path.string(),
            images.shape.width, images.shape.height, shape.width, shape.height, settings.inputs));
    if (answers == Answers::Needed)
        relabel(dataset, model.encoding.names.classes, path);
    else
        dataset.labels.clear();
    dataset.names = model.encoding.names;
    return result;
}

Dataset readFashionMnist(int samples, const Progress& progress) {
    const QString place = QStringLiteral("datasets/fashion-mnist");
    const QString folder =
        QStandardPaths::locate(QStandardPaths::GenericDataLocation, place, QStandardPaths::LocateDirectory);
    const QStringList files = folder.isEmpty() ? QStringList() : packedFilesIn(folder);
    if (files.size() < 2)
        throw InputError(
            "Fashion-MNIST is not installed. On Debian and Ubuntu, run `sudo apt install dataset-fashion-mnist`. "
            "Elsewhere, put the four files from https://github.com/zalandoresearch/fashion-mnist into {}.",
            QDir(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)).filePath(place).toStdString());
    // One image in seven is for testing.
    const int test = std::max(1, samples / 7);
    Dataset dataset = readPacked(folder, files, Answers::Needed, progress, std::max(1, samples - test), test);
    dataset.names.classes = {"T-shirt", "Trouser", "Pullover", "Dress", "Coat",
                             "Sandal",  "Shirt",   "Sneaker",  "Bag",   "Ankle boot"};
    if (std::ranges::max(dataset.labels) >= count(dataset.names.classes))
        throw InputError("{} is not Fashion-MNIST: it has more than ten classes.", folder.toStdString());
    nameColumns(dataset);
    return dataset;
}

} // namespace odescope
