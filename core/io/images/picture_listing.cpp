#include "core/io/images/picture_listing.h"

#include "core/base/errors.h"
#include "core/config/limits.h"
#include "core/io/images/picture_file.h"

#include <QRegularExpression>

#include <fmt/format.h>

namespace odescope {
namespace {

namespace fs = std::filesystem;

constexpr const char* trainingWords = "train|training";
constexpr const char* testWords = "test|testing";
constexpr const char* validationWords = "val|valid|validation|eval|evaluation|dev";
constexpr int mostSplits = 4;

/// Hidden entries, and what archivers and file managers leave behind.
bool isLitter(std::string_view name) {
    return name.starts_with('.') || name == "__MACOSX" || name == "Thumbs.db" || name == "desktop.ini";
}

/// Numbers by their value, so that class 10 follows class 9; then names.
auto orderOf(const std::string& name) {
    bool isNumber = false;
    const qlonglong number = QString::fromStdString(name).toLongLong(&isNumber);
    return std::tuple(!isNumber, number, foldedCase(name), name);
}

/// As in `training_set`, `seg_train` or `TestData`.
bool hasWord(const std::string& name, const char* words) {
    const auto pattern = QStringLiteral("(^|[^a-z])(%1)(set|data|images)?([^a-z]|$)").arg(QLatin1String(words));
    return QRegularExpression(pattern).match(QString::fromStdString(foldedCase(name))).hasMatch();
}

bool areSplits(const Names& folders) {
    const auto named = [&](const char* words) {
        return std::ranges::any_of(folders, [&](const std::string& name) { return hasWord(name, words); });
    };
    return named(trainingWords) && (named(testWords) || named(validationWords));
}

struct Contents {
    Names folders;
    Names pictures;
    Names others;
};

/// Qt's listings pass over what they cannot name or read, which would lose images without a word.
Contents contentsOf(const Path& folder) {
    Contents contents;
    std::error_code error;
    int seen = 0;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (++seen > limits::pictureFiles)
            throw InputError("{} has more files than the limit of {}.", folder.string(), limits::pictureFiles);
        const std::string name = entry->path().filename().string();
        if (isLitter(name))
            continue;
        std::error_code brokenLink;
        const std::string text = QString::fromStdString(name).toStdString();
        Names& kind = entry->is_directory(brokenLink)                        ? contents.folders
                      : hasPictureName(name) && !entry->is_other(brokenLink) ? contents.pictures
                                                                             : contents.others;
        if (text != name && &kind != &contents.others)
            throw InputError("The name of {} is not UTF-8 text. Rename it.", (folder / text).string());
        kind.push_back(text);
    }
    if (error)
        throw InputError("Cannot open {}: {}.", folder.string(), error.message());
    std::ranges::sort(contents.folders, {}, orderOf);
    std::ranges::sort(contents.pictures);
    std::ranges::sort(contents.others);
    return contents;
}

class Lister {
public:
    Lister(const Path& root, Answers answers) : answers_(answers) { listing_.root = root; }

    PictureListing list() && {
        const Path top = unwrapped(listing_.root);
        const Contents contents = contentsOf(top);
        const std::string train = splitFolder(top, contents.folders, trainingWords);
        if (train.empty() || (contents.folders.size() > 1 && !areSplits(contents.folders))) {
            addClassesIn(top);
            // A model would learn to tell the splits apart, and its scores would not show it.
            if (answers_ == Answers::Needed && count(listing_.classes) <= mostSplits && areSplits(listing_.classes))
                throw InputError("{} has the splits {}, but no classes. Within each, put the images of each class in a "
                                 "subfolder of its name.",
                                 top.string(), someOf(listing_.classes));
            return std::move(listing_);
        }
        addClassesIn(unwrapped(top / train));
        std::string test;
        for (const char* words : {validationWords, testWords})
            if (const std::string name = splitFolder(top, contents.folders, words, train);
                !name.empty() && isLabelled(top / name))
                test = name;
        if (!test.empty()) {
            const int before = count(listing_.files);
            classesAreClosed_ = true;
            addClassesIn(unwrapped(top / test));
            listing_.testFiles = count(listing_.files) - before;
        }
        for (const std::string& other : contents.folders)
            if (other != train && other != test)
                add(listing_.leftOut, top, {other + '/'});
        add(listing_.leftOut, top, contents.others);
        add(listing_.leftOut, top, contents.pictures);
        return std::move(listing_);
    }

private:
    /// The shortest name with one of the words. Without folders of its own it may be a class: trains are things too.
    static std::string splitFolder(const Path& top, const Names& folders, const char* words,
                                   const std::string& taken = {}) {
        std::string best;
        for (const std::string& name : folders)
            if (name != taken && (best.empty() || name.size() < best.size()) && hasWord(name, words) &&
                !contentsOf(unwrapped(top / name)).folders.empty())
                best = name;
        return best;
    }

    /// A test folder often holds its pictures without their classes, in a folder such as `unknown`.
    bool isLabelled(const Path& folder) const {
        return std::ranges::any_of(contentsOf(unwrapped(folder)).folders, [&](const std::string& name) {
            return std::ranges::count(listing_.classes, foldedCase(name), foldedCase) > 0;
        });
    }

    void add(Names& list, const Path& folder, const Names& names) {
        const Path within = folder.lexically_relative(listing_.root);
        for (const std::string& name : names)
            list.push_back((within / name).lexically_normal().generic_string());
        if (count(listing_.files) + count(listing_.leftOut) + folders_ > limits::pictureFiles)
            throw InputError("{} has more files than the limit of {}.", listing_.root.string(), limits::pictureFiles);
    }

    void addAllIn(const Path& folder, const Contents& contents) {
        ++folders_;
        add(listing_.files, folder, contents.pictures);
        add(listing_.leftOut, folder, contents.others);
        for (const std::string& name : contents.folders)
            // A link may lead back to where it lies.
            if (std::error_code ignored; fs::is_symlink(folder / name, ignored))
                add(listing_.leftOut, folder, {name + '/'});
            else
                addAllIn(folder / name, contentsOf(folder / name));
    }

    void addClassesIn(const Path& folder) {
        const Contents contents = contentsOf(folder);
        for (const std::string& name : contents.folders) {
            const Contents inner = contentsOf(folder / name);
            addAllIn(folder / name, inner);
            if (listing_.files.size() == listing_.labels.size())
                continue;
            if (answers_ == Answers::Needed && inner.pictures.empty() && inner.folders.size() > 1)
                throw InputError("{} could be one class, or hold the classes {}. Put the images right into a subfolder "
                                 "for each class; above these may be the folders \"train\" and \"test\".",
                                 (folder / name).string(), someOf(inner.folders));
            listing_.labels.resize(listing_.files.size(), labelOf(folder, name));
        }
        add(listing_.leftOut, folder, contents.others);
        const bool needsNoClass = listing_.files.empty() || answers_ == Answers::Ignored;
        add(needsNoClass ? listing_.files : listing_.leftOut, folder, contents.pictures);
    }

    int labelOf(const Path& folder, const std::string& name) {
        Names& classes = listing_.classes;
        if (classesAreClosed_) {
            auto known = std::ranges::find(classes, name);
            // The test folder may write a class in other letter case than the training folder.
            if (known == classes.end())
                known = std::ranges::find(classes, foldedCase(name), foldedCase);
            if (known == classes.end())
                throw InputError("{} has the class \"{}\", which the training folder lacks.", folder.string(), name);
            return static_cast<int>(known - classes.begin());
        }
        if (count(classes) == limits::classes)
            throw InputError("{} has more classes than the limit of {}.", folder.string(), limits::classes);
        classes.push_back(name);
        return count(classes) - 1;
    }

    Answers answers_;
    PictureListing listing_;
    bool classesAreClosed_ = false;
    int folders_ = 0;
};

} // namespace

PictureListing listPictures(const Path& path, Answers answers) {
    if (std::error_code ignored; fs::is_directory(path, ignored))
        return Lister(path, answers).list();
    return {.root = path.parent_path(), .files = {path.filename().string()}};
}

Path unwrapped(Path folder) {
    for (Contents outer = contentsOf(folder); outer.folders.size() == 1 && outer.pictures.empty();) {
        const Path inner = folder / outer.folders[0];
        outer = contentsOf(inner);
        if (outer.pictures.empty())
            folder = inner;
    }
    return folder;
}

Message someOf(const Names& names) {
    const int shown = std::min(count(names), 3);
    const std::string list = fmt::to_string(fmt::join(std::span(names).first(shown), ", "));
    return shown < count(names) ? Message::counted(count(names) - shown, "{} and %n more", "{} and %n more", list)
                                : Message::verbatim(list);
}

} // namespace odescope
