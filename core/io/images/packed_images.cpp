#include "core/io/images/packed_images.h"

#include "core/base/errors.h"
#include "core/io/images/idx_file.h"
#include "core/io/images/picture_file.h"

#include <QRegularExpression>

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
    return matches(name, R"((idx\d([-._](ubyte|int))?|ubyte|\.idx)(\.gz)?$)");
}

bool isCifar(const QString& name) {
    return matches(name, R"(\.bin$)");
}

Path pathIn(const QDir& folder, const QString& name) {
    return folder.filePath(name).toStdString();
}

/// The file whose name has `to` in the place of `from`, whatever the letter case, the punctuation and the packing.
std::optional<QString> partnerOf(const QDir& folder, const QString& name, const char* from, const char* to) {
    const auto bare = [](const QString& text) {
        return text.toCaseFolded().remove(pattern(R"(idx\d?([-._]int)?|ubyte|\.gz$|[-._ ])"));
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
        throw InputError(Message::counted(count(names), "{} names %n class, and not {}.",
                                          "{} names %n classes, and not {}.", pathIn(folder, file).string(),
                                          cifarClasses));
    return names;
}

} // namespace

bool hasPackedName(const QString& name) {
    return isIdx(name) || isCifar(name);
}

QString imagesFileFor(const QDir& folder, const QString& name) {
    return partnerOf(folder, name, "labels", "images").value_or(name);
}

QStringList packedFilesIn(const QDir& folder) {
    QStringList names = folder.entryList(QDir::Files, QDir::Name);
    names.removeIf([&](const QString& name) {
        const bool twice = name.endsWith(u".gz") && QFileInfo(folder.filePath(name.chopped(3))).isFile();
        return twice || !((isIdx(name) && !matches(name, "labels")) || (isCifar(name) && matches(name, "batch")));
    });
    return names;
}

void turnEmnistUpright(Dataset& dataset, const QString& name) {
    if (!matches(name, "^emnist"))
        return;
    const Images& stored = *dataset.images;
    const auto [height, width] = stored.shape;
    Images upright{{width, height}, stored.bytes};
    for (int row = 0; row < dataset.size(); ++row)
        for (int pixel = 0; pixel < height * width; ++pixel)
            upright.bytes(row, pixel % width * height + pixel / width) = stored.bytes(row, pixel);
    dataset.images = std::make_shared<Images>(std::move(upright));

    constexpr int letters = 26;
    if (!matches(name, "letters") ||
        !std::ranges::all_of(dataset.labels, [](int label) { return label >= 1 && label <= letters; }))
        return;
    for (int& label : dataset.labels)
        --label;
    for (int letter = 0; letter < letters; ++letter)
        dataset.names.classes.emplace_back(1, static_cast<char>('A' + letter));
}

Dataset readPacked(const QDir& folder, QStringList names, Answers answers, const Progress& progress, int mostTrain,
                   int mostTest) {
    const auto isTest = [&](const QString& name) { return names.size() > 1 && matches(name, "t10k|test"); };
    if (std::ranges::any_of(names, isIdx) && (names.size() > 2 || std::ranges::any_of(names, isCifar) ||
                                              (names.size() == 2 && isTest(names[0]) == isTest(names[1]))))
        throw InputError("{} holds several sets of images ({}). Name one file, or give each set its own folder.",
                         folder.path().toStdString(), names.join(u", ").left(300).toStdString());
    std::stable_partition(names.begin(), names.end(), std::not_fn(isTest));

    Images images;
    Dataset dataset;
    for (int i = 0; i < count(names); ++i) {
        const QString& name = names[i];
        const Progress share = progress.part(1.0 * i / count(names), (i + 1.0) / count(names));
        share.reach(0, 1);
        const Path path = pathIn(folder, name);
        const int before = images.bytes.rows();
        const int most = isTest(name) ? mostTest : mostTrain;
        if (isCifar(name)) {
            appendCifar(path, images, dataset.labels);
            dataset.names.classes = cifarNamesIn(folder);
        } else if (appendIdxImages(path, images, most, share); answers == Answers::Needed) {
            const std::optional<QString> labels = partnerOf(folder, name, "images", "labels");
            if (!labels)
                throw InputError(
                    "{} has no labels beside it. Their file has the same name, with \"labels\" for \"images\".",
                    path.string());
            appendIdxLabels(pathIn(folder, *labels), dataset.labels, most);
            if (count(dataset.labels) != images.bytes.rows())
                throw InputError(Message::counted(count(dataset.labels) - before,
                                                  "{} has {} images, but {} has %n label.",
                                                  "{} has {} images, but {} has %n labels.", path.string(),
                                                  images.bytes.rows() - before, labels->toStdString()));
        }
        if (images.bytes.rows() == before)
            throw InputError("{} holds no images.", path.string());
        dataset.testRows += isTest(name) ? images.bytes.rows() - before : 0;
    }
    dataset.images = std::make_shared<Images>(std::move(images));
    return dataset;
}

} // namespace odescope
