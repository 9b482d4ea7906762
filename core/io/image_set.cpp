#include "core/io/image_set.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/io/idx_file.h"
#include "core/io/picture_file.h"
#include "core/io/picture_folder.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace odescope {
namespace {

constexpr ImageShape cifarShape{32, 32};
constexpr int cifarClasses = 10;

QRegularExpression pattern(const char* text) {
    return QRegularExpression(QLatin1String(text), QRegularExpression::CaseInsensitiveOption);
}

bool matches(const QString& name, const char* text) {
    return pattern(text).match(name).hasMatch();
}

bool isIdx(const QString& name) {
    return matches(name, R"((idx\d([-._]ubyte)?|ubyte|\.idx)(\.gz)?$)");
}

bool isCifar(const QString& name) {
    return matches(name, R"(\.bin$)");
}

Path pathIn(const QDir& folder, const QString& name) {
    return folder.filePath(name).toStdString();
}

/// The files of images in a folder. Where one is there both plain and gzipped, the plain one stands for both.
QStringList packedFilesIn(const QDir& folder) {
    QStringList names = folder.entryList(QDir::Files, QDir::Name);
    names.removeIf([&](const QString& name) {
        const bool twice = name.endsWith(u".gz") && QFileInfo(folder.filePath(name.chopped(3))).isFile();
        return twice || !((isIdx(name) && !matches(name, "labels")) || (isCifar(name) && matches(name, "batch")));
    });
    return names;
}

/// The file whose name has `to` in the place of `from`, whatever the letter case, the punctuation and the packing.
std::optional<QString> partnerOf(const QDir& folder, const QString& name, const char* from, const char* to) {
    const auto bare = [](const QString& text) {
        return text.toCaseFolded().remove(pattern(R"(idx\d?|ubyte|\.gz$|[-._ ])"));
    };
    const QString wanted = bare(QString(name).replace(pattern(from), QLatin1String(to)));
    for (const QString& other : folder.entryList(QDir::Files, QDir::Name))
        if (wanted != bare(name) && bare(other) == wanted)
            return other;
    return std::nullopt;
}

void appendCifar(const Path& path, Images& images, std::vector<int>& labels) {
    const std::string bytes = readBytes(path, limits::fileBytes);
    const size_t record = 1 + colourChannels * cifarShape.pixels();
    if (bytes.empty() || bytes.size() % record != 0)
        throw InputError("{} is cut short, or not a CIFAR-10 batch: its {} bytes are not whole records of {}.",
                         path.string(), bytes.size(), record);
    requireRoomFor(images.bytes.rows() + static_cast<std::int64_t>(bytes.size() / record), static_cast<int>(record));
    images.shape = cifarShape;
    for (size_t first = 0; first < bytes.size(); first += record) {
        const auto* const data = reinterpret_cast<const std::uint8_t*>(&bytes[first]);
        if (data[0] >= cifarClasses)
            throw InputError("{} is damaged, or not a CIFAR-10 batch: record {} has the label {}.", path.string(),
                             first / record + 1, data[0]);
        labels.push_back(data[0]);
        images.bytes.append({data + 1, record - 1});
    }
}

Names cifarNamesIn(const QDir& folder) {
    const QString file = QStringLiteral("batches.meta.txt");
    Names names;
    if (folder.exists(file))
        for (const QString& line :
             QString::fromStdString(readText(pathIn(folder, file), limits::jsonBytes)).split(u'\n'))
            if (!line.trimmed().isEmpty())
                names.push_back(line.trimmed().toStdString());
    if (!names.empty() && count(names) != cifarClasses)
        throw InputError("{} names {} classes, and not {}.", pathIn(folder, file).string(), names.size(), cifarClasses);
    return names;
}

/// IDX files or CIFAR-10 batches. Their classes are numbers, and have names only if a CIFAR-10 folder lists them.
Dataset readPacked(const QDir& folder, QStringList names, Answers answers, int mostTrain = limits::rows,
                   int mostTest = limits::rows) {
    const auto isTest = [&](const QString& name) { return names.size() > 1 && matches(name, "t10k|test"); };
    if (std::ranges::any_of(names, isIdx) && (names.size() > 2 || std::ranges::any_of(names, isCifar) ||
                                              (names.size() == 2 && isTest(names[0]) == isTest(names[1]))))
        throw InputError("{} holds several sets of images ({}). Name one file, or give each set its own folder.",
                         folder.path().toStdString(), names.join(u", ").left(300).toStdString());
    std::stable_partition(names.begin(), names.end(), std::not_fn(isTest));

    Images images;
    Dataset dataset;
    for (const QString& name : names) {
        const Path path = pathIn(folder, name);
        const int before = images.bytes.rows();
        const int most = isTest(name) ? mostTest : mostTrain;
        if (isCifar(name)) {
            appendCifar(path, images, dataset.labels);
            dataset.names.classes = cifarNamesIn(folder);
        } else if (appendIdxImages(path, images, most); answers == Answers::Needed) {
            const std::optional<QString> labels = partnerOf(folder, name, "images", "labels");
            if (!labels)
                throw InputError(
                    "{} has no labels beside it. Their file has the same name, with \"labels\" for \"images\".",
                    path.string());
            appendIdxLabels(pathIn(folder, *labels), dataset.labels, most);
            if (count(dataset.labels) != images.bytes.rows())
                throw InputError("{} has {} images, but {} has {} labels.", path.string(), images.bytes.rows() - before,
                                 labels->toStdString(), count(dataset.labels) - before);
        }
        if (images.bytes.rows() == before)
            throw InputError("{} holds no images.", path.string());
        dataset.testRows += isTest(name) ? images.bytes.rows() - before : 0;
    }
    dataset.images = std::make_shared<Images>(std::move(images));
    return dataset;
}

Import readAny(const Path& path, const ModelSettings& model, Answers answers) {
    const QFileInfo file(QString::fromStdString(path.string()));
    if (!file.exists())
        throw InputError("Cannot open {}: No such file or directory.", path.string());
    QStringList packed;
    if (file.isDir())
        packed = packedFilesIn(file.filePath());
    else if (!hasPictureName(path))
        packed << partnerOf(file.dir(), file.fileName(), "labels", "images").value_or(file.fileName());

    Import result = packed.empty()
                        ? readPictures(path, model)
                        : Import{readPacked(file.isDir() ? file.filePath() : file.dir(), packed, answers), {}};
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

/// Classes are found by name. Numbers that are not names of the model count its classes.
void relabel(Dataset& dataset, const Names& known, const Path& path) {
    const Names numbers = defaultNames(0, 0, std::max(count(known), std::ranges::max(dataset.labels) + 1)).classes;
    const Names& own = dataset.names.classes.empty() ? numbers : dataset.names.classes;
    const auto indexOf = [&](const std::string& name) {
        for (const auto index :
             {std::ranges::find(known, name) - known.begin(),
              std::ranges::find(known, foldedCase(name), foldedCase) - known.begin(),
              dataset.names.classes.empty() ? std::ranges::find(numbers, name) - numbers.begin() : count(known)})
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
    return file.isDir() || isIdx(file.fileName()) || isCifar(file.fileName()) || hasPictureName(path);
}

Import importImages(const Path& path, const ModelSettings& model) {
    Import result = readAny(path, model, Answers::Needed);
    Dataset& dataset = result.dataset;
    nameColumns(dataset);
    const Images& images = *dataset.images;
    result.notes.insert(
        result.notes.begin(),
        fmt::format("{} {} images of {}×{} pixels in {} classes{}.", dataset.size(),
                    images.channels() == 1 ? "grey" : "colour", images.shape.width, images.shape.height,
                    dataset.names.classes.size(),
                    dataset.testRows > 0 ? fmt::format("; {} are the set's own test split", dataset.testRows) : ""));
    return result;
}

Import matchImages(const Path& path, const Model& model, Answers answers) {
    const ModelSettings& settings = model.experiment.model;
    Import result = readAny(path, settings, answers);
    Dataset& dataset = result.dataset;
    const Images& images = *dataset.images;
    if (const ImageShape shape = settings.imageShape(); images.shape != shape || images.channels() != settings.inputs)
        throw InputError("{} has images of {}×{} pixels in {} channel(s), but the model takes {}×{} in {}.",
                         path.string(), images.shape.width, images.shape.height, images.channels(), shape.width,
                         shape.height, settings.inputs);
    if (answers == Answers::Needed)
        relabel(dataset, model.encoding.names.classes, path);
    else
        dataset.labels.clear();
    dataset.names = model.encoding.names;
    return result;
}

Dataset readFashionMnist(int samples) {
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
    Dataset dataset = readPacked(folder, files, Answers::Needed, std::max(1, samples - test), test);
    dataset.names.classes = {"T-shirt", "Trouser", "Pullover", "Dress", "Coat",
                             "Sandal",  "Shirt",   "Sneaker",  "Bag",   "Ankle boot"};
    if (std::ranges::max(dataset.labels) >= count(dataset.names.classes))
        throw InputError("{} is not Fashion-MNIST: it has more than ten classes.", folder.toStdString());
    nameColumns(dataset);
    return dataset;
}

} // namespace odescope
