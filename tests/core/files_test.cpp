#include "core/base/random.h"
#include "core/io/common/json.h"
#include "core/io/source.h"
#include "core/io/stores/experiment_file.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/safetensors.h"
#include "core/schema/setting.h"
#include "tests/support/fixtures.h"

#include <QStringEncoder>
#include <QTemporaryDir>

#include <csignal>
#include <sys/resource.h>

using namespace odescope;

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void utf16KeepsACharacterThatStraddlesTwoBlocks() {
        const QTemporaryDir folder;
        const Path path = folder.filePath(QStringLiteral("wide.txt")).toStdString();
        for (const int before : {(1 << 19) - 3, (1 << 19) - 2, (1 << 19) - 1}) {
            const QString whole = QString(before, u'a') + QStringLiteral("😀b");
            writeAtomically(
                path,
                QByteArray(QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(whole)).toStdString());
            QVERIFY(readText(path, 1 << 22) == whole.toStdString());
        }
    }

    void everyChoiceSurvivesItsText() {
        for (const Setting& setting : schema())
            for (const Choice& choice : setting.choices) {
                const Experiment experiment = test::experimentWith({fmt::format("{}={}", setting.key, choice.name)});
                QCOMPARE(choiceName(parseExperiment(experimentText(experiment)), setting.key), choice.name);
            }
    }

    void aChoiceMayHaveAnyLetterCase() {
        QVERIFY(test::experimentWith({"training.optimizer=AdamW", "solver.method=RK4"}) ==
                test::experimentWith({"training.optimizer=adamw", "solver.method=rk4"}));
    }

    void mistakesInSettingsAreNamed() {
        VERIFY_REFUSED(parseExperiment(R"({"model": {"ordr": {"degree": 2}}})"), "Did you mean \"model.order.degree\"");
        VERIFY_REFUSED(parseExperiment(R"({"learning_rate": 1})"), "Did you mean \"training.learning_rate\"");
        VERIFY_REFUSED(parseExperiment(R"({"solver": "rk4"})"), "Did you mean \"solver.method\"");
        VERIFY_REFUSED(parseExperiment(R"({"seed": 1, "seed": 2})"), "twice");
        VERIFY_REFUSED(parseExperiment("{\n\"seed\": 1,\n}"), "line 3");
        VERIFY_REFUSED(parseExperiment(std::string(100'000, '[')), "nested");
        VERIFY_REFUSED(test::experimentWith({"solver.method=rk5"}), "one of dopri5, tsit5");
        VERIFY_REFUSED(test::experimentWith({"training.batch=0"}),
                       "training.batch is 0, but must be a whole number from 1");
        VERIFY_REFUSED(test::experimentWith({"training.batch=2.5"}), "whole number");
        VERIFY_REFUSED(test::experimentWith({"model.field.hidden=[8,0]"}), "widths from 1");
        VERIFY_REFUSED(openSource("anuli-zero"), "Did you mean \"annuli-zero\"");
        VERIFY_REFUSED(test::referenceCase("plain", {"model.order.degree=2"}), "model.order.degree cannot be changed");
    }

    void weightsAreStoredRowMajor() {
        Model model{
            test::experimentWith({"task=regression", "model.inputs=2", "model.outputs=1", "model.field.hidden=[]",
                                  "model.depth_variance.kind=concat", "model.output.kind=identity"}),
            {defaultNames(2, 1, 0)},
            {1, 2, 3, 4, 5, 6, 0, 0}};
        const Tensor tensor = TensorFile::parse(serializeModel(model)).tensor("field.0.weight");
        QVERIFY(tensor.shape == (std::vector<std::int64_t>{2, 3}));
        QVERIFY(tensor.values<float>("") == (std::vector<float>{1, 2, 3, 4, 5, 6}));
    }

    void modelsReadBackWhole() {
        for (const std::string& name : test::referenceCaseNames()) {
            const Model model = test::referenceCase(name).model;
            const Model again = parseModel(serializeModel(model));
            QVERIFY(again.weights == model.weights && again.encoding == model.encoding);
            QCOMPARE(experimentText(again.experiment), experimentText(model.experiment));
        }
    }

    /// A study finds its finished runs by this text.
    void theSettingsOfVersionOneAreWrittenAsTheyWere() {
        const std::string stored =
            TensorFile::parse(test::contentOf(test::sourcePath("tests/formats/version-1.safetensors")))
                .text("experiment");
        QCOMPARE(parseJson(experimentText(parseExperiment(stored))).dump(), stored);
    }

    void aModelNamesItsTableByARelativePath() {
        const QTemporaryDir folder;
        const Path root = folder.path().toStdString();
        std::filesystem::create_directory(root / "out");
        writeAtomically(root / "pets.csv", "a,label\n1.5,cat\n2.5,dog\n");
        writeModel(root / "out/m.safetensors", test::presetProblem((root / "pets.csv").string()).model);
        QCOMPARE(parseModel(test::contentOf(root / "out/m.safetensors")).experiment.data.file, "../pets.csv");
        QCOMPARE(test::presetProblem((root / "out/m.safetensors").string()).dataset.size(), 2);
    }

    void damagedModelsAreRefusedWithTheCause() {
        const std::string bytes = serializeModel(test::referenceCase("combined").model);
        const auto edited = [&](const auto& edit) {
            TensorFile file = TensorFile::parse(bytes);
            edit(file);
            return file.serialize();
        };
        VERIFY_REFUSED(parseModel(bytes.substr(0, bytes.size() - 1)), "cut short");
        VERIFY_REFUSED(parseModel("x0,x1\n1,2\n3,4\n"), "not a safetensors file");
        VERIFY_REFUSED(parseModel(edited([](TensorFile& f) { f.metadata["format_version"] = "2"; })), "newer Odescope");
        VERIFY_REFUSED(parseModel(edited([](TensorFile& f) { f.tensors.erase("depth.0.bias"); })),
                       "depth.0.bias is missing");
        VERIFY_REFUSED(parseModel(edited([](TensorFile& f) {
                           f.tensors["input.0.weight"].shape = {3, 4};
                       })),
                       "shape [3, 4]");

        const QTemporaryDir folder;
        const Path path = folder.filePath("m.safetensors").toStdString();
        Random random(2);
        for (int round = 0; round < 300; ++round) {
            std::string damaged = bytes;
            damaged[random.below(2500)] = "0189-\"[]{},.e"[random.below(13)];
            writeAtomically(path, damaged);
            try {
                QCOMPARE(readModel(path).weights.size(), test::referenceCase("combined").model.weights.size());
            } catch (const InputError& error) {
                VERIFY_CONTAINS(error.what(), "m.safetensors");
            }
        }
    }

    void aFullDiskLeavesTheOldFileAndSaysWhy() {
        const QTemporaryDir folder;
        const Path path = folder.filePath("kept").toStdString();
        writeAtomically(path, "old");
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        for (const size_t size : {500, 500'000}) {
            const rlimit full{100, usual.rlim_max};
            std::string message;
            setrlimit(RLIMIT_FSIZE, &full);
            try {
                writeAtomically(path, std::string(size, 'x'));
            } catch (const JobError& error) {
                message = error.what();
            }
            setrlimit(RLIMIT_FSIZE, &usual);
            VERIFY_CONTAINS(message, "too large");
            QCOMPARE(test::contentOf(path), "old");
        }
    }

    void aMissingFolderIsAnError() {
        QVERIFY_THROWS_EXCEPTION(JobError, writeAtomically(test::sourcePath("no/such/folder.txt"), "text"));
    }
};

QTEST_APPLESS_MAIN(FilesTest)
#include "files_test.moc"
