#include "core/base/random.h"
#include "core/io/common/json.h"
#include "core/io/stores/model_file.h"
#include "core/io/stores/training_files.h"
#include "core/io/tables/table.h"
#include "tests/support/fixtures.h"
#include "tests/support/image_files.h"

#include <QDateTime>
#include <QDirIterator>
#include <QImageReader>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include <csignal>

using namespace odescope;

namespace {

const Names awkwardNames{"50%_a", "<b>&\"", "=1+1", "猫"};

/// Four classes along one column, beside noise and a constant. A linear model is right about 89 % of the time.
std::string awkwardTable() {
    CsvWriter csv;
    csv.texts(Names{"<i>", "noise", "constant", "Label"}).endRow();
    Random random(0);
    for (int row = 0; row < 800; ++row)
        csv.number(1e9 + 1e3 * (row % 4 + 0.34 * random.normal()))
            .number(1e-6 * random.normal())
            .number(7)
            .text(awkwardNames[row % 4])
            .endRow();
    return csv.take();
}

} // namespace

/// The real program, without a display.
class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        writeAtomically(file("table.csv"), awkwardTable());
        const Result result = run("train table.csv --out table");
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.err, "4 classes in column \"Label\"");
        const Json figures = parseJson(result.out);
        for (const char* key : {"steps", "train_seconds", "loss", "test_loss", "nfe", "parameters"})
            QVERIFY(figures.at(key).get<double>() > 0);
        QVERIFY(figures["test_accuracy"].get<double>() > 0.85);
    }

    void predictAndEvaluateAgree() {
        const Table truth = Table::read(file("table.csv"));
        const Table predicted(run("predict table/model.safetensors table.csv").out);
        QVERIFY(predicted.names() ==
                (Names{"y0", "y1", "y2", "y3", "nfe", "label", "probability", "p0", "p1", "p2", "p3"}));
        const auto firstOf = [&](int column) { return predicted.numbers(column)[0]; };
        VERIFY_NEAR(firstOf(7) + firstOf(8) + firstOf(9) + firstOf(10), 1, 1e-6);
        VERIFY_NEAR(std::log(firstOf(8) / firstOf(7)), firstOf(1) - firstOf(0), 1e-4);
        double right = 0;
        for (int row = 0; row < truth.rows(); ++row)
            right += predicted.cell(row, 5) == truth.cell(row, 3) ? 1 : 0;
        VERIFY_NEAR(
            parseJson(run("evaluate table/model.safetensors table.csv --gradient g.safetensors").out)["accuracy"],
            right / truth.rows(), 1e-12);
        const Model model = readModel(file("table/model.safetensors"));
        QCOMPARE(readGradient(file("g.safetensors"), model).size(), model.weights.size());
    }

    void badUsageAndInputExitWithTwoAndNameTheCause() {
        const std::initializer_list<std::pair<const char*, const char*>> mistakes{
            {"train annuli-zero", "--out"},
            {"train missing.csv --out x", "missing.csv"},
            {"train annuli-zero --out x --set solver.rtoll=1", "solver.rtol"},
            {"predict table.csv table.csv", "not a safetensors file"},
            {"export table/model.safetensors --out x.txt", ".onnx"},
            {"figure table/model.safetensors --view flo --out x.png", "flow"},
            {"figure table/model.safetensors --view flow --out nowhere/x.png", "folder does not exist"},
            {"figure table/model.safetensors --view flow --out x.png --size 90000x900", "limits"},
            {"figure table/model.safetensors --view flow --data table.csv --out table.csv", "replace an input"},
            {"figure table/model.safetensors --view input --out table.csv", "replace an input"},
            {"figure table/model.safetensors --view metrics --out table/metrics.csv", "replace an input"},
            {"study table.csv --out .", "would replace ./table.csv"},
            {"train table/model.safetensors --out x --set data.target=noise", "cannot be changed"},
            {"train table/model.safetensors --out x --set data.file=gone.csv", "data is not at gone.csv"},
            {"train table.xlsx --out x", "Save it as CSV"},
            {"train annuli-zero --out table.csv --set training.steps=100000000", "Cannot make the folder"},
            {"train annuli-zero --out x --set solver.method=rk4 --set solver.steps=1000000 --set "
             "model.augmentation.dims=100",
             "training.gradient=adjoint"},
            {"evaluate table/model.safetensors table.csv --gradient nowhere/g.safetensors", "folder does not exist"},
            {"train work.odescope --out x", "is a workspace"},
            {"study density-moons --variants zero --out x", "cannot be augmented"},
            {"study annuli-plain --sweep solver.steps=2,4 --out x", "does not apply"},
            {"", "no display"}};
        for (const auto& [words, cause] : mistakes) {
            const Result result = run(words);
            VERIFY_CONTAINS(result.err, cause);
            QVERIFY(result.status == 2 && result.out.empty());
        }
    }

    void divergenceExitsWithOneAndSavesTheLastGoodWeights() {
        const Result result = run("train reflection-zero --out wild --set training.optimizer=sgd --set "
                                  "training.learning_rate=1e3 --set model.field.activation=softplus");
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.err, "last good weights");
        QCOMPARE(run("export wild/model.safetensors --out wild.onnx").status, 0);
    }

    void anInterruptedRunIsSavedAndAnEarlierOneKept_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("Ctrl-C") << SIGINT;
        QTest::newRow("the terminal closes") << SIGHUP;
    }

    void anInterruptedRunIsSavedAndAnEarlierOneKept() {
        QFETCH(int, signal);
        std::filesystem::remove_all(file("long"));
        QCOMPARE(run("train table.csv --out long --set training.steps=2").status, 0);
        const std::string earlier = test::contentOf(file("long/model.safetensors"));
        QProcess process;
        start(process, "train table.csv --out long --set training.steps=100000000");
        QVERIFY(process.waitForReadyRead(-1));
        QTest::qSleep(1000);
        kill(static_cast<pid_t>(process.processId()), signal);
        // As from `timeout`, which signals the process and then its group.
        QTest::qSleep(2);
        kill(static_cast<pid_t>(process.processId()), signal);
        process.waitForFinished(-1);
        QCOMPARE(process.exitCode(), 1);
        QCOMPARE(Table::read(file("long/metrics.csv")).rows(),
                 parseJson(process.readAllStandardOutput().toStdString())["steps"].get<int>());
        QVERIFY(test::contentOf(file("long/earlier-1.safetensors")) == earlier);
    }

    void aKilledRunGoesOnFromItsCheckpointWhichNoOtherRunReplaces() {
        const auto stepOf = [&](const char* name) {
            return readPast(file(name), readModel(file(name))).optimizer.step;
        };
        QProcess process;
        start(process, "train table.csv --out killed --set training.steps=100000000");
        QTRY_VERIFY_WITH_TIMEOUT(std::filesystem::exists(file("killed/checkpoint.safetensors")), 600'000);
        process.kill();
        process.waitForFinished(-1);
        const int reached = stepOf("killed/checkpoint.safetensors");
        const auto interrupt = [&](const char* words) {
            start(process, words);
            QVERIFY(process.waitForReadyRead(-1));
            QTest::qSleep(1000);
            process.terminate();
            process.waitForFinished(-1);
        };
        interrupt("train killed/checkpoint.safetensors --out killed");
        const int further = stepOf("killed/checkpoint.safetensors");
        QVERIFY(reached > 0 && further > reached && stepOf("killed/model.safetensors") == further);
        QCOMPARE(Table::read(file("killed/metrics.csv")).cell(0, 0), "1");

        interrupt("train table.csv --out killed --set training.steps=100000000");
        QCOMPARE(stepOf("killed/checkpoint-2.safetensors"), further);
        QCOMPARE(parseJson(run("train killed/checkpoint.safetensors --out killed --set training.steps=3").out)["steps"]
                     .get<int>(),
                 3);
        QVERIFY(stepOf("killed/checkpoint.safetensors") > 3);
    }

    void aFinishedCheckpointIsRemoved() {
        const test::Problem problem = test::presetProblem("annuli-zero", {"training.steps=5"});
        writeCheckpoint(file("nearly/checkpoint.safetensors"), problem.model, {{3}, {{1}, {2}, {3}}});
        QCOMPARE(run("train nearly/checkpoint.safetensors --out nearly").status, 0);
        QVERIFY(Table::read(file("nearly/metrics.csv")).rows() == 5 &&
                !std::filesystem::exists(file("nearly/checkpoint.safetensors")));
    }

    void aResultThatItsFolderNoLongerTakesGoesElsewhere() {
        QProcess process;
        std::filesystem::create_directory(file("temporary"));
        start(process, "train table.csv --out spoilt --set training.steps=100000000",
              QStringLiteral("TMPDIR=") + folder_.filePath(QStringLiteral("temporary")));
        QVERIFY(process.waitForReadyRead(-1));
        std::filesystem::remove_all(file("spoilt"));
        writeAtomically(file("spoilt"), "");
        process.terminate();
        process.waitForFinished(-1);
        const Path elsewhere = *std::filesystem::directory_iterator(file("temporary"));
        VERIFY_CONTAINS(process.readAllStandardError().toStdString(), elsewhere.string());
        QVERIFY(process.exitCode() == 1 && readModel(elsewhere / modelFileName).encoding.names.classes.size() == 4);
    }

    void aLongerGifTakesNoMoreMemory() {
        const auto megabytes = [&](int seconds) {
            QProcess timed;
            timed.setWorkingDirectory(folder_.path());
            timed.start(
                QStringLiteral("time"),
                QStringList{"-f", "%M", qEnvironmentVariable("ODESCOPE")} +
                    QStringLiteral(
                        "figure table/model.safetensors --view metrics --size 800x600 --out long.gif --seconds %1")
                        .arg(seconds)
                        .split(u' '));
            timed.waitForFinished(-1);
            return timed.exitCode() == 0 ? timed.readAllStandardError().trimmed().toDouble() / 1024 : std::nan("");
        };
        // Without it, a sanitizer's own store of freed memory would be measured.
        qputenv("ASAN_OPTIONS", "quarantine_size_mb=4");
        // The frames of seven more seconds would take 320 MB.
        VERIFY_BELOW(megabytes(8) - megabytes(1), 80);
        qunsetenv("ASAN_OPTIONS");
    }

    void theLocaleChangesNoByte() {
        for (const char* words : {"predict table/model.safetensors table.csv",
                                  "figure table/model.safetensors --view depth --out depth.svg"}) {
            const std::string plain = run(words).out;
            const std::string figure = plain.empty() ? test::contentOf(file("depth.svg")) : "";
            QVERIFY(run(words, "LC_ALL=de_DE.UTF-8").out == plain);
            QVERIFY(!plain.empty() || test::contentOf(file("depth.svg")) == figure);
        }
    }

    void figuresKeepNamesAsTextAndRecordTheirSettings() {
        for (const char* extension : {"svg", "png", "pdf", "csv"})
            QCOMPARE(run(fmt::format("figure table/model.safetensors --view input,metrics --size 700x300 --out f.{}",
                                     extension))
                         .status,
                     0);
        QXmlStreamReader svg(QByteArray::fromStdString(test::contentOf(file("f.svg"))));
        Names texts;
        while (!svg.atEnd())
            if (svg.readNext() == QXmlStreamReader::Characters)
                texts.push_back(svg.text().toString().toStdString());
        QVERIFY(!svg.hasError());
        for (const std::string& name : awkwardNames)
            QCOMPARE(std::ranges::count(texts, name), 1);
        QImageReader png(QString::fromStdString(file("f.png").string()));
        QCOMPARE(png.size(), QSize(700, 300));
        QCOMPARE(parseJson(png.text(QStringLiteral("Odescope")).toStdString())["runs"][0]["experiment"]["data"]["file"]
                     .get<std::string>(),
                 "table.csv");
        VERIFY_CONTAINS(test::contentOf(file("f.pdf")), "\"learning_rate\"");
        QVERIFY(test::contentOf(file("f.pdf")).find("DCTDecode") == std::string::npos);
        VERIFY_CONTAINS(test::contentOf(file("f.csv")), ",data: =1+1,");
    }

    void animationsHaveAllTheirFramesAtAnySize() {
        QCOMPARE(
            run("figure table/model.safetensors --view space --animate turn --seconds 0.4 --size 301x221 --out a.gif")
                .status,
            0);
        QCOMPARE(QImageReader(QString::fromStdString(file("a.gif").string())).imageCount(), 10);
        const std::string words = "figure table/model.safetensors --view flow --seconds 0.2 --size 301x221 --out a.mp4";
        QCOMPARE(run(words).status, 0);
        VERIFY_CONTAINS(test::contentOf(file("a.mp4")), "avc1");
        VERIFY_CONTAINS(run(words, "PATH=/nowhere").err, "install ffmpeg");
    }

    void aStudyResumesWithoutRedoingRuns() {
        const std::string words = "study annuli-plain --set training.steps=20 --variants plain,second-order --sweep "
                                  "model.field.hidden=[8],[8,8] --out study";
        const auto stamps = [&] {
            std::map<QString, QDateTime> all;
            for (QDirIterator each(QString::fromStdString(file("study").string()), {QStringLiteral("model.*")},
                                   QDir::Files, QDirIterator::Subdirectories);
                 each.hasNext();) {
                const QFileInfo model = each.nextFileInfo();
                all[model.filePath()] = model.lastModified();
            }
            return all;
        };
        QCOMPARE(run(words + " --seeds 2").status, 0);
        const auto first = stamps();
        QCOMPARE(run(words + " --seeds 3").status, 0);
        QVERIFY(first.size() == 8 && stamps().size() == 12 && std::ranges::includes(stamps(), first));
        VERIFY_CONTAINS(test::contentOf(file("study/table.tex")), "Accuracy, \\%");

        std::array<double, 3> losses{};
        for (int seed = 0; seed < 3; ++seed)
            losses[seed] = parseJson(
                run(fmt::format(
                        "train annuli-plain --set training.steps=20 --set model.field.hidden=8 --set seed={} --out one",
                        seed))
                    .out)["test_loss"];
        const Table table = Table::read(file("study/table.csv"));
        const double mean = (losses[0] + losses[1] + losses[2]) / 3;
        VERIFY_NEAR(table.numbers(*table.find("loss_mean"))[0], mean, 1e-12);
        VERIFY_NEAR(table.numbers(*table.find("loss_std"))[0],
                    std::hypot(losses[0] - mean, losses[1] - mean, losses[2] - mean) / std::sqrt(2), 1e-12);
    }

    void aStudyMatchesParameterCounts() {
        QCOMPARE(run("study annuli-plain --set training.steps=1 --variants plain,galerkin,stacked --match-parameters "
                     "--seeds 1 --out matched")
                     .status,
                 0);
        const Table table = Table::read(file("matched/table.csv"));
        for (const double parameters : table.numbers(*table.find("parameters")))
            VERIFY_NEAR(parameters, 1224, 90);
    }

    void aShortImageStudyGivesThePapersFourRows() {
        QCOMPARE(run("study fashion-plain --match-parameters --seeds 1 --out fashion --set solver.method=dopri5 --set "
                     "solver.control=batch "
                     "--set training.steps=2 --set training.batch=8 --set data.samples=35")
                     .status,
                 0);
        const Table table = Table::read(file("fashion/table.csv"));
        // Those of the four presets.
        QVERIFY(table.numbers(*table.find("parameters")) == (std::vector<double>{6022, 6016, 6160, 5880}));
    }

    void aFolderOfPicturesServesEveryCommand() {
        Dataset pets = test::stripedImages(10, 1, {8, 8}, 2).pick(std::array{0, 1, 2, 3, 5, 6});
        pets.names.classes = {"cat", "dog"};
        test::writePictures(file("pets"), pets);
        for (const char* words :
             {"train pets --out pet --set training.steps=2", "train ./pets/ --out pet --set training.steps=2",
              "train pet/model.safetensors --out pet2", "evaluate pet/model.safetensors pet/../pets",
              "figure pet/model.safetensors --view channels --out pet.png",
              "figure pet/model.safetensors --view confusion --data pets --out pet.csv"})
            QVERIFY2(run(words).status == 0, words);

        const Table predicted(run("predict pet/model.safetensors pets").out);
        QCOMPARE(predicted.cell(5, *predicted.find("file")), "dog/005.png");
        std::vector<double> counts(4);
        for (int row = 0; row < pets.size(); ++row)
            ++counts[2 * pets.labels[row] + (predicted.cell(row, *predicted.find("label")) == "dog" ? 1 : 0)];
        const Table confusion = Table::read(file("pet.csv"));
        QVERIFY(confusion.numbers(*confusion.find("value")) == counts);
        VERIFY_CONTAINS(test::contentOf(file("pet.csv")), "taken for dog,1,is cat,0,");
    }

    void missingFashionMnistSaysWhereToGetIt() {
        const Result result = run("train fashion-zero --out none", "XDG_DATA_DIRS=/nowhere");
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, "apt install dataset-fashion-mnist");
    }

    void theSettingsPageIsCurrent() {
        QCOMPARE(run("settings").out, test::contentOf(test::sourcePath("docs/settings.md")));
    }

    void theManPageNamesEveryCommandAndOption() {
        const QString page =
            QString::fromStdString(test::contentOf(test::sourcePath("resources/package/odescope.1"))).remove(u'\\');
        const auto found = [&](const std::string& words, const char* pattern) {
            return QRegularExpression(QLatin1String(pattern)).globalMatch(QString::fromStdString(run(words).out));
        };
        int commands = 0;
        for (const QRegularExpressionMatch& command : found("--help", "\n  ([a-z]+)  ")) {
            QVERIFY2(page.contains(QRegularExpression("\n(fB|.B )" + command.captured(1))),
                     qPrintable(command.captured(1)));
            for (const QRegularExpressionMatch& option :
                 found(command.captured(1).toStdString() + " --help", "--[a-z-]+"))
                QVERIFY2(page.contains(option.captured()), qPrintable(option.captured()));
            ++commands;
        }
        QCOMPARE(commands, 11);
    }

    void theCommandsOfTheManualRun() {
        const QRegularExpression command(QStringLiteral("^    odescope (.+)$"), QRegularExpression::MultilineOption);
        int commands = 0;
        for (const char* page :
             {"docs/command-line.md", "docs/exporting.md", "docs/images.md", "docs/dynamics.md", "docs/teaching.md"})
            for (const QRegularExpressionMatch& match :
                 command.globalMatch(QString::fromStdString(test::contentOf(test::sourcePath(page))))) {
                const Result result = run(match.captured(1).toStdString());
                QVERIFY2(result.status == 0, qPrintable(match.captured(0) + QString::fromStdString(result.err)));
                ++commands;
            }
        QVERIFY(commands >= 10);
    }

private:
    struct Result {
        int status;
        std::string out;
        std::string err;
    };

    Path file(const char* name) const { return folder_.filePath(QLatin1String(name)).toStdString(); }

    void start(QProcess& process, const std::string& words, const QString& variable = {}) const {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
            environment.remove(QLatin1String(name));
        if (!variable.isEmpty())
            environment.insert(variable.section(u'=', 0, 0), variable.section(u'=', 1));
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(folder_.path());
        process.setReadChannel(QProcess::StandardError);
        process.start(qEnvironmentVariable("ODESCOPE"), QProcess::splitCommand(QString::fromStdString(words)));
    }

    Result run(const std::string& words, const char* variable = "") const {
        QProcess process;
        start(process, words, QLatin1String(variable));
        process.waitForFinished(-1);
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
    }

    QTemporaryDir folder_;
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
