#include "core/base/random.h"
#include "core/io/images/image_set.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/image_files.h"

#include <QImage>
#include <QImageWriter>
#include <QTemporaryDir>

using namespace odescope;

class ImageFilesTest : public QObject {
    Q_OBJECT

private slots:
    void init() { folder_.emplace(); }

    void theSameImagesComeFromEveryForm() {
        const Dataset grey = test::stripedImages(12, 1, {5, 9}, 3);
        write("a/train-images-idx3-ubyte", test::idxImages(grey));
        write("a/train-labels-idx1-ubyte", test::idxLabels(grey));
        write("b/TRAIN-IMAGES.IDX3-UBYTE.gz", test::gzipped(test::idxImages(grey)));
        write("b/train-labels.idx1-ubyte", test::idxLabels(grey));
        test::writePictures(at("c"), grey);
        write("c/.DS_Store", "litter");
        write("c/1/._003.png", "litter");
        write("c/__MACOSX/1/004.png", "litter");
        for (const char* name : {"a", "a/train-images-idx3-ubyte", "a/train-labels-idx1-ubyte", "b", "c", "c/"}) {
            const Import data = read(name);
            QVERIFY2(data.dataset == grey && data.notes.size() == 1, name);
        }

        Dataset colour = test::stripedImages(10, 3, {32, 32}, 10);
        colour.names.classes = {"a b", "b", "c", "d", "e", "f", "g", "h", "i", "猫"};
        write("d/data_batch_1.bin", test::cifarBatch(colour));
        write("d/batches.meta.txt", "a b\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng\r\nh\r\ni\r\n猫\r\n\r\n");
        test::writePictures(at("e"), colour, "PNG");
        QVERIFY(read("d").dataset == colour && read("e").dataset == colour);
        test::writePictures(at("f"), grey, "jpeg");
        const Dataset lossy = read("f").dataset;
        for (size_t i = 0; i < grey.images->bytes.values().size(); ++i)
            VERIFY_NEAR(lossy.images->bytes.values()[i], grey.images->bytes.values()[i], 2);
    }

    void emnistIsTurnedUprightAndQmnistsLabelsAreFound() {
        Dataset stored = test::stripedImages(4, 1, {2, 3}, 2);
        stored.labels = {1, 26, 2, 1};
        write("a/emnist-letters-train-images-idx3-ubyte", test::idxImages(stored));
        write("a/emnist-letters-train-labels-idx1-ubyte", test::idxLabels(stored));
        const Dataset letters = read("a").dataset;
        QVERIFY(letters.images->shape == (ImageShape{3, 2}) &&
                letters.images->bytes(1, 4) == stored.images->bytes(1, 2));
        QCOMPARE(letters.names.classes[letters.labels[1]], "Z");

        std::string labels("\0\0\x0c\2\0\0\0\4\0\0\0\2", 12);
        for (const int label : stored.labels)
            labels += std::string(3, '\0') + static_cast<char>(label) + "more";
        write("b/qmnist-train-images-idx3-ubyte.gz", test::gzipped(test::idxImages(stored)));
        write("b/qmnist-train-labels-idx2-int.gz", test::gzipped(labels));
        QVERIFY(read("b").dataset.labels == stored.labels);
    }

    void aSetsOwnTestSplitIsNeverTrainedOnNorMixedIntoAScore() {
        const Dataset all = test::stripedImages(12, 1, {4, 4}, 3);
        const Dataset train = all.pick(std::array{0, 1, 4, 5, 8, 9});
        const Dataset held = all.pick(std::array{6, 10});
        for (const auto& [prefix, part] : {std::pair("train", &train), std::pair("t10k", &held)}) {
            write(fmt::format("a/{}-images-idx3-ubyte", prefix), test::idxImages(*part));
            write(fmt::format("a/{}-images-idx3-ubyte.gz", prefix), test::gzipped(test::idxImages(*part)));
            write(fmt::format("a/{}-labels-idx1-ubyte", prefix), test::idxLabels(*part));
        }
        test::writePictures(at("b/Train"), train);
        test::writePictures(at("b/val"), held);
        for (const char* name : {"a", "b"}) {
            const Dataset data = read(name).dataset;
            const Split split = splitByPlace(data, 0, 1);
            QVERIFY(data.pick(split.train) == train && data.pick(split.test) == held);
            const Model model = createModel(usualFor(name), data);
            QVERIFY(model.encoding.inputs ==
                    createModel(test::experimentWith({"data.test_fraction=0"}, usualFor(name)), train).encoding.inputs);
            QVERIFY(readDataFor(at(name), model, Answers::Needed).dataset == held);
        }
    }

    void foldersAreReadAsDownloadsUnpackThem() {
        const Dataset all = test::stripedImages(8, 1, {4, 4}, 2);
        const Dataset train = all.pick(std::array{0, 1, 4, 5});
        const Dataset held = all.pick(std::array{2, 6});
        int layout = 0;
        for (const auto& [trainName, testName] :
             {std::pair("training_set", "test_set"), std::pair("seg_train/seg_train", "seg_test/seg_test"),
              std::pair("archive/data/TrainData", "archive/data/Validation"), std::pair("train", "train-test")}) {
            const std::string name = std::to_string(++layout);
            test::writePictures(at(name) / trainName, train);
            test::writePictures(at(name) / testName, held);
            const Dataset data = read(name).dataset;
            const Split split = splitByPlace(data, 0, 1);
            QVERIFY2(data.pick(split.train) == train && data.pick(split.test) == held, trainName);
        }
        write("1/testing/unknown/a.png", "");
        std::filesystem::rename(at("1/test_set"), at("1/val"));
        QCOMPARE(read("1").dataset.testRows, 2);

        test::writePictures(at("a/PetImages"), all);
        write("b/MNIST/raw/images.idx", test::idxImages(all));
        write("b/MNIST/raw/labels.idx", test::idxLabels(all));
        QVERIFY(read("a").dataset == all && read("b").dataset == all);
        QVERIFY(read("a").files[0] == "PetImages/0/000.png");

        Dataset vehicles = all;
        vehicles.names.classes = {"bus", "train"};
        test::writePictures(at("c"), vehicles);
        const Import found = read("c");
        QVERIFY(found.dataset == vehicles);
        VERIFY_CONTAINS(found.notes[0].english(), "2 classes (bus, train)");
    }

    void foldersWhoseClassesAreInDoubtAreRefused() {
        Dataset data = test::stripedImages(4, 1, {4, 4}, 2);
        test::writePictures(at("a/lernen"), data);
        test::writePictures(at("a/prüfen"), data);
        VERIFY_REFUSED(read("a"), "lernen could be one class, or hold the classes 0, 1");
        QCOMPARE(readDataFor(at("a"), createModel(usualImageExperiment(), data), Answers::Ignored).dataset.size(), 8);
        test::writePictures(at("b"), data.pick(std::array{0, 1}));
        write("b/1/a.bmp", "");
        VERIFY_REFUSED(read("b"), "only the class \"0\", and training needs two or more. Left out");
        test::writePictures(at("d"), data);
        test::writePictures(at("d/train"), data);
        VERIFY_REFUSED(read("d"), "train could be one class");
        std::filesystem::copy_file(at("d/0/000.png"), at("d/loose.png"));
        QCOMPARE(readDataFor(at("d"), createModel(usualImageExperiment(), data), Answers::Ignored).dataset.size(), 9);
        data.names.classes = {"test", "train"};
        test::writePictures(at("c"), data);
        VERIFY_REFUSED(read("c"), "has the splits test, train, but no classes");
    }

    void noPictureIsLostWithoutAWord() {
        namespace fs = std::filesystem;
        test::writePictures(at("a"), test::stripedImages(6, 1, {4, 4}, 3));
        fs::create_directory_symlink(at("a"), at("a/0/again"));
        const Import looped = read("a");
        VERIFY_CONTAINS(looped.notes.back().english(), "0/again/");
        fs::create_symlink(at("gone.png"), at("a/0/link.png"));
        VERIFY_REFUSED(read("a"), "link.png");
        fs::rename(at("a/2"), at("a") / "K\xe4se");
        VERIFY_REFUSED(read("a"), "K\uFFFDse is not UTF-8");
    }

    void aPngMayBeLargerThanQtAllows() {
        test::writePictures(at("a"), test::stripedImages(2, 1, {4, 4}, 2));
        QImage large(6000, 6000, QImage::Format_RGB32);
        large.fill(Qt::gray);
        QVERIFY(large.save(qt("a/0/000.png"), "png", 80));
        QCOMPARE(read("a").dataset.images->bytes(0, 0), 160);
    }

    void picturesAreReadAsAViewerShowsThem() {
        QImage clear(200, 100, QImage::Format_RGBA64);
        clear.fill(Qt::transparent);
        write("a/clear/notes.txt", "");
        QVERIFY(clear.save(qt("a/clear/1.png")));
        // Black on the left as stored, which is the top once it is turned.
        QImage halves(90, 40, QImage::Format_Grayscale8);
        halves.fill(Qt::white);
        for (int i = 0; i < 45 * 40; ++i)
            halves.scanLine(i / 45)[i % 45] = 0;
        write("a/turned/.keep", "");
        QImageWriter writer(qt("a/turned/1.png"), "jpeg");
        QVERIFY(writer.write(halves));
        writer.device()->close();
        const std::string exif("\xFF\xE1\0\x22"
                               "Exif\0\0MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
                               36);
        write("a/turned/1.png", test::contentOf(at("a/turned/1.png")).insert(2, exif));

        const Import data = read("a");
        const Images& images = *data.dataset.images;
        QVERIFY(images.shape == (ImageShape{32, 32}) && images.channels() == 1);
        QCOMPARE(std::ranges::min(images.bytes.row(0)), 255);
        QVERIFY(images.bytes(1, 4 * 32 + 28) < 10 && images.bytes(1, 28 * 32 + 4) > 245);
        VERIFY_CONTAINS(data.notes[1].english(), "clear/notes.txt");
        VERIFY_CONTAINS(data.notes[2].english(), "scaled to 32×32");
        QVERIFY(importImages(at("a"), {.imageSize = {8, 12}}).dataset.images->shape == (ImageShape{8, 12}));
    }

    void classesAreMatchedByNameAndNumbersByPlace() {
        Dataset named = test::stripedImages(6, 1, {4, 4}, 3);
        named.names.classes = {"ant", "bee", "cat"};
        const Model model = createModel(usualImageExperiment(), named);
        Dataset few = named.pick(std::array{5});
        few.names.classes[2] = "CAT";
        test::writePictures(at("a"), few);
        write("images.idx", test::idxImages(few));
        write("labels.idx", test::idxLabels(few));
        for (const char* name : {"a", "images.idx"})
            QVERIFY(readDataFor(at(name), model, Answers::Needed).dataset == named.pick(std::array{5}));
        QVERIFY(readDataFor(at("a/CAT/000.png"), model, Answers::Ignored).files == Names{"000.png"});
        VERIFY_REFUSED(readDataFor(at("a/CAT"), model, Answers::Needed), "has no classes");
        std::filesystem::rename(at("a/CAT"), at("a/1"));
        VERIFY_REFUSED(readDataFor(at("a"), model, Answers::Needed), "the class \"1\", which the model does not know");
        named.names.classes = {"1", "2", "3"};
        write("images.idx", test::idxImages(named));
        write("labels.idx", test::idxLabels(named));
        VERIFY_REFUSED(readDataFor(at("images.idx"), createModel(usualImageExperiment(), named), Answers::Needed),
                       "the class \"0\"");
        write("images.idx", test::idxImages(test::stripedImages(1, 1, {2, 8}, 1)));
        VERIFY_REFUSED(readDataFor(at("images.idx"), model, Answers::Ignored),
                       "8×2 pixels in 1 channel, but the model takes 4×4");
    }

    void damagedFilesAreRefusedWithTheCause() {
        const Dataset data = test::stripedImages(30, 1, {6, 6}, 3);
        const std::string images = test::idxImages(data);
        const auto refusal = [&](const std::string& name, const std::string& bytes, const std::string& opened = {}) {
            write(name, bytes);
            return test::refusalOf([&] { read(opened.empty() ? name : opened); });
        };
        VERIFY_CONTAINS(refusal("images.idx", images), "has no labels beside it");
        VERIFY_CONTAINS(refusal("labels.idx", test::idxLabels(data.pick(std::array{0}))),
                        "30 images, but labels.idx has 1 label.");
        write("labels.idx", test::idxLabels(data));
        VERIFY_CONTAINS(refusal("images.idx", images.substr(0, 500)), "cut short");
        VERIFY_CONTAINS(refusal("images.idx", images + "more"), "goes on behind");
        VERIFY_CONTAINS(refusal("images.idx", "<html>Not found</html>"), "not an IDX file");
        VERIFY_CONTAINS(refusal("images.idx", std::string(images).replace(2, 1, "\x0D")), "type 0x0d");
        VERIFY_CONTAINS(refusal("images.idx", std::string(images).replace(4, 1, "\x7F")), "the limit is");
        VERIFY_CONTAINS(refusal("images.idx", std::string(images).replace(9, 1, "\x01")), "a side must be");
        std::string packed = test::gzipped(images);
        VERIFY_CONTAINS(refusal("images.idx", packed.substr(0, packed.size() - 3)), "cut short");
        packed[packed.size() - 6] ^= 1;
        VERIFY_CONTAINS(refusal("images.idx", packed), "damaged");
        VERIFY_CONTAINS(refusal("batch.bin", std::string(3072, 1)), "not whole records");
        VERIFY_CONTAINS(refusal("batch.bin", std::string(3073, 50)), "has the label 50");
        VERIFY_CONTAINS(refusal("empty/readme.txt", "", "empty"), "holds no images");

        for (const std::string extension : {"png", "jpg"}) {
            test::writePictures(at(extension), test::stripedImages(2, 3, {40, 40}, 2), extension.c_str());
            const std::string name = fmt::format("{0}/1/001.{0}", extension);
            const std::string whole = test::contentOf(at(name));
            for (const size_t kept : {size_t{0}, size_t{20}, whole.size() / 2, whole.size() - 40})
                VERIFY_CONTAINS(refusal(name, whole.substr(0, kept), extension), name + ": Th");
        }
    }

    void onlyAJpegsOwnEndMarkerCounts() {
        test::writePictures(at("a"), test::stripedImages(2, 3, {40, 40}, 2), "jpg");
        const Dataset clean = read("a").dataset;
        const std::string whole = test::contentOf(at("a/1/001.jpg"));
        write("a/1/001.jpg", whole + "a phone's video \xFF\xDA and so on");
        QVERIFY(read("a").dataset == clean);
        const std::string thumbnail("\xFF\xE2\0\x06\xFF\xD8\xFF\xD9", 8);
        write("a/1/001.jpg", whole.substr(0, whole.size() - 40).insert(2, thumbnail));
        VERIFY_REFUSED(read("a"), "cut short");
    }

    void changedBytesAreRefusedOrReadWithinTheLimits() {
        const Dataset data = test::stripedImages(4, 1, {3, 3}, 2);
        Random random(0);
        int refused = 0;
        for (int round = 0; round < 300; ++round) {
            std::array files{test::idxImages(data), test::idxLabels(data)};
            std::string& changed = files[round % 2];
            changed[random.below(std::min(16, count(changed)))] =
                static_cast<char>(random.below(round % 3 == 0 ? 256 : 10));
            write("images.idx", files[0]);
            write("labels.idx", files[1]);
            try {
                const Dataset got = read("images.idx").dataset;
                QVERIFY(got.size() == 4 && count(got.labels) == 4 &&
                        std::ranges::max(got.labels) < count(got.names.classes));
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 150);
    }

    void fashionMnistHasItsPublishedFigures() {
        const test::Problem problem = test::presetProblem("fashion-input-layer");
        QVERIFY(problem.dataset.size() == 70'000 && problem.dataset.testRows == 10'000);
        QCOMPARE(std::ranges::count(problem.dataset.labels, 7), 7000);
        QCOMPARE(problem.dataset.names.classes[problem.dataset.labels[0]], "Ankle boot");
        VERIFY_NEAR(problem.model.encoding.inputs.mean[0], 0.286, 1e-3);
        VERIFY_NEAR(problem.model.encoding.inputs.scale[0], 0.353, 1e-3);
    }

private:
    Path at(const std::string& name) const { return qt(name).toStdString(); }
    QString qt(const std::string& name) const { return folder_->filePath(QString::fromStdString(name)); }
    Experiment usualFor(const std::string& name) const { return openSource(at(name).string()).experiment; }
    Import read(const std::string& name) const { return loadData(openSource(at(name).string())); }
    void write(const std::string& name, std::string_view bytes) const {
        std::filesystem::create_directories(at(name).parent_path());
        writeAtomically(at(name), bytes);
    }

    std::optional<QTemporaryDir> folder_;
};

QTEST_GUILESS_MAIN(ImageFilesTest)
#include "image_files_test.moc"
