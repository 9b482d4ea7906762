#include "core/base/random.h"
#include "core/io/tables/table_columns.h"
#include "core/io/tables/table_import.h"
#include "core/io/tables/table_match.h"
#include "core/model/split.h"
#include "tests/support/fixtures.h"

#include <QTemporaryDir>

using namespace odescope;

namespace {

Dataset imported(std::string_view text, const Names& assignments = {}) {
    const Experiment experiment = test::experimentWith(assignments);
    return importTable(Table(text, {}, experiment.data.reader), experiment).dataset;
}

std::string notesOn(std::string_view text) {
    Message all;
    for (const Message& note : importTable(Table(text), {}).notes)
        all = all.then(note);
    return all.english();
}

/// Forty lines from a pattern, in which {0} counts them, {1} is 0 or 1, {2} "no" or "yes", {3} a fraction, and {4}
/// a whole number that recurs.
std::string lines(const char* pattern) {
    std::string text;
    for (int row = 0; row < 40; ++row)
        text +=
            fmt::format(fmt::runtime(pattern), row, row % 2, row % 2 == 0 ? "no" : "yes", 0.25 + row, row * 7 % 23) +
            '\n';
    return text;
}

constexpr std::string_view clean = "a,b,label\n0.5,-1200.25,cat\n1.5,2,dog\n2.25,3e-2,cat\n-4,7,dog\n";

} // namespace

class TableTest : public QObject {
    Q_OBJECT

private slots:
    void readsACleanTable() {
        const Dataset dataset = imported(clean);
        QVERIFY(dataset.names == (ColumnNames{{"a", "b"}, {"label"}, {"cat", "dog"}}));
        QVERIFY(
            std::ranges::equal(dataset.inputs.values(), std::array{0.5, -1200.25, 1.5, 2.0, 2.25, 0.03, -4.0, 7.0}));
        QVERIFY(dataset.labels == (std::vector{0, 1, 0, 1}));
    }

    void otherWaysToSaveItGiveTheSameRows_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("German Excel")
            << "sep=;\r\na;b;label\r\n0,5;-1.200,25;cat\r\n1,5;2;dog\r\n2,25;3E-02;cat\r\n-4;7;dog\r\n;;\r\n";
        QTest::newRow("title")
            << "My pets,,\nWeighed in May\n\na,b,LABEL\n.5,\"-1,200.25\",cat\n\n+1.5,2,Dog\n2.25,0.03,cat\n−4,7, dog ";
        QTest::newRow("pandas") << ",label,a,b\n0,cat,0.5,-1200.25\n1,dog,1.5,2.0\n2,cat,2.25,0.03\n3,dog,-4.0,7.0\n";
        QTest::newRow("pandas, bare") << "0,1,2\n0.5,-1200.25,0\n1.5,2,1\n2.25,0.03,0\n-4,7,1\n";
        QTest::newRow("R") << "\"a\" \"b\" \"kind\"\n\"1\" 0.5 -1200.25 \"cat\"\n\"2\" 1.5 2 \"dog\"\n\"3\" 2.25 0.03 "
                              "\"cat\"\n\"4\" -4 7 \"dog\"\n";
        QTest::newRow("numpy") << "# a b label\n5e-01 -1.20025e+03 0.0e+00\n1.5e+00 2e+00 1.0e+00\n2.25e+00 3e-02 "
                                  "0.0e+00\n-4e+00  7e+00 1.0e+00\n";
        QTest::newRow("R, a subset") << R"("a" "b" "kind")"
                                        "\n"
                                        R"("7" 0.5 -1200.25 "cat")"
                                        "\n"
                                        R"("9" 1.5 2 "dog")"
                                        "\n"
                                        R"("Fiat 128" 2.25 0.03 "cat")"
                                        "\n"
                                        R"("4" -4 7 "dog")";
        for (const char* header :
             {"# Run no two\n# a b label\n", "# My pets\n# a b label\n", "# My pets\n", "# rate 0.1\n"})
            QTest::newRow(header) << header + QString("0.5 -1200.25 0\n1.5 2 1\n2.25 0.03 0\n-4 7 1\n# end\n");
        QTest::newRow("a note of two lines") << "a,b,label,note\n0.5,-1200.25,cat,\"old, fat,\nslow, grey, "
                                                "deaf\"\n1.5,2,dog,p\n2.25,0.03,cat,q\n-4,7,dog,r\n";
        QTest::newRow("R, unquoted")
            << "a\tb\tkind\nTom\t0.5\t-1200.25\tcat\nRex\t1.5\t2\tdog\nMia\t2.25\t0.03\tcat\nBo\t-4\t7\tdog\n";
        QTest::newRow("commas before exponents")
            << "a;b;label\n5,000e-01;-1200,25;cat\n1,500e+00;2;dog\n2,250e+00;3,000e-02;cat\n-4,000e+00;7;dog\n";
        QTest::newRow("a tab before quotes")
            << "0.5  -1200.25\t\"a cat\"\n1.5  2\t\"a dog\"\n2.25  0.03\t\"a cat\"\n-4  7\t\"a dog\"\n";
        QTest::newRow("no header") << "cat\t0.5\t-1200.25\rdog\t1.5\t2\rcat\t2.25\t0.03\rdog\t-4\t7\r";
        QTest::newRow("accents in two forms")
            << "a,b,label\n0.5,-1200.25,caf\u00e9\n1.5,2,tea\n2.25,0.03,cafe\u0301\n-4,7,tea\n";
        QTest::newRow("other script") << "长, 宽, 类\n0.5, -1200.25, 狗\n1.5, 2, 猫\n2.25, 0.03, 狗\n-4, 7, 猫\n";
    }

    void otherWaysToSaveItGiveTheSameRows() {
        QFETCH(QString, text);
        const Dataset dataset = imported(text.toStdString());
        QVERIFY(dataset.inputs == imported(clean).inputs);
        QVERIFY(dataset.labels == imported(clean).labels);
    }

    void theHeaderIsToldFromTheRows_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<bool>("isHeader");
        const auto add = [](const char* first, const char* pattern, bool isHeader) {
            QTest::newRow(first) << first << pattern << isHeader;
        };
        add("0,1,2,3", "10{1},9{1},10{1},{1}", true);
        add("0,1", "10{1}.5,9{1}.5", true);
        add("0,1,2,kind", "{3},{3},{3},{2}", true);
        add("400,410,420,variety", "{3},{3},{3},{2}", true);
        add("400.5,401.7,401.9,label", "{3},{3},{3},{1}", true);
        add("country,2019,2020,2021", "c{0},{3},{3},{3}", true);
        add(",colour,size,label", "r{0},{2},s{1},{2}", true);
        add("yes,size,colour", "{2},s{1},c{1}", true);
        add("x,1,2,3", "{0},{0},{0},{0}", true);
        add("no,no,s0", "{2},{2},s{1}", false);
        add("0,5,10", "{3},{3},{3}", false);
        add("1,2,3,0", "{0},{0},{0},{1}", false);
        add("3,1,target", "{0},{1},target", false);
        add("5more,no,2", "{1},{2},2\n5more,no,4\n3,no,2\n4,no,2", false);
        add("4,#DIV/0!,7,1", "{0},{0},{0},{1}", false);
    }

    void theHeaderIsToldFromTheRows() {
        QFETCH(QString, first);
        QFETCH(QString, pattern);
        QFETCH(bool, isHeader);
        const Table table(first.toStdString() + '\n' + lines(pattern.toUtf8().constData()));
        QCOMPARE(table.hasHeader(), isHeader);
        QCOMPARE(table.rows(), 40 * (1 + pattern.count('\n')) + (isHeader ? 0 : 1));
    }

    void randomTablesKeepEveryRow() {
        Random random(7);
        for (int round = 0; round < 3000; ++round) {
            std::vector<int> kinds(2 + random.below(7));
            std::ranges::generate(kinds, [&] { return random.below(5); });
            const char separator = ",;\t"[random.below(3)];
            const bool hasHeader = round % 2 == 0;
            const int rows = 30 + random.below(40);
            std::string text;
            for (int row = hasHeader ? -1 : 0; row < rows; ++row)
                for (int column = 0; column < count(kinds); ++column) {
                    const Names choices{std::to_string(random.below(2)), std::to_string(1 + random.below(5)),
                                        std::to_string(random.below(900)), fmt::format("{:.4f}", random.normal()),
                                        random.below(2) == 0 ? "red" : "blue"};
                    text += row < 0 ? fmt::format("c{}", column) : choices[kinds[column]];
                    text += column + 1 < count(kinds) ? separator : '\n';
                }
            const Table table(text);
            QVERIFY2(table.rows() == rows && table.columns() == count(kinds) && table.hasHeader() == hasHeader,
                     text.c_str());
        }
    }

    void aTableWithoutAHeaderIsNeverMatchedOutOfStep() {
        const std::string mixed = lines("{3},{2},{4},{1}");
        for (const char* header : {"", "a,sex,b,label\n"}) {
            const Dataset data = imported(header + mixed, {*header == 0 ? "data.target=column4" : "data.target=label"});
            const Model model = createModel({}, data);
            QVERIFY(matchTable(Table(mixed), model, Purpose::Scoring).dataset == data);
            QVERIFY(matchTable(Table(lines("{3},{2},{4}")), model, Purpose::Prediction).dataset.inputs == data.inputs);
        }
        const std::string labelFirst = lines("{1},{3},{3}");
        const Model model = createModel({}, imported("label,a,b\n" + labelFirst));
        VERIFY_REFUSED(matchTable(Table(labelFirst), model, Purpose::Prediction), "last column is not the labels");
    }

    void readsUtf16AndOtherEncodingsOnlyByName() {
        const QTemporaryDir folder;
        const Path path = folder.filePath("table.csv").toStdString();
        const QString text = QChar(QChar::ByteOrderMark) + QString::fromUtf8(clean.data());
        for (const QByteArray& bytes :
             {text.toUtf8(), QByteArray(reinterpret_cast<const char*>(text.utf16()), 2 * text.size())}) {
            writeAtomically(path, bytes.toStdString());
            QVERIFY(importTable(Table::read(path), {}).dataset == imported(clean));
        }
        writeAtomically(path, "gr\xf6sse,label\n1,a\n");
        VERIFY_REFUSED(Table::read(path), "not UTF-8");
        VERIFY_REFUSED(Table::read(path), "data.encoding");
        QCOMPARE(Table::read(path, {}, {.encoding = "windows-1252"}).names()[0], "grösse");
        VERIFY_REFUSED(Table::read(path, {}, {.encoding = "klingon"}), "no encoding");
        // The second byte of some character lies in the next block.
        std::string gbk = "a,label\n";
        for (int row = 0; row < 500'000; ++row)
            gbk += "1,\xc3\xa8\n";
        writeAtomically(path, gbk);
        QVERIFY(categoriesOf(Table::read(path, {}, {.encoding = "GBK"}), 1, 5)->names == Names{"猫"});
    }

    void faultsAreNamedWithTheirPlace() {
        VERIFY_REFUSED(imported("a,b,label\n1,2,x\n\n3,,y\n", {"data.missing=refuse"}),
                       "missing at line 4, column \"b\"");
        VERIFY_REFUSED(imported("a,b,label\n1,2,x\n3,4\n5,6,y\n", {"data.missing=refuse"}),
                       "missing at line 3, column \"label\"");
        VERIFY_REFUSED(imported("a,b,label\n1,2,x\n3,4kg,y\n5,6,y\n"), "line 3, column \"b\", \"4kg\"");
        VERIFY_REFUSED(imported("a,b,label\n1,inf,x\n3,4,y\n5,6,y\n"), "line 2, column \"b\", \"inf\"");
        VERIFY_REFUSED(imported("a;label\n1,234;x\n5,678;y\n"), "decimal or a number of thousands");
        VERIFY_REFUSED(imported("a;label\n1,5;x\n5.5;y\n"), "another decimal mark");
        VERIFY_REFUSED(imported("a,b,label\n1,2,x\n3,4,y,9\n5,6,y\n"), "Line 3 has 4 cells");
        VERIFY_REFUSED(imported("a,b,label\n1,2,x\n3,4,\"y\n5,6,y\n"), "line 3 is never closed");
        VERIFY_REFUSED(imported("a,label,note\n" + lines("{3},{1},n{0}") + "1,0,\"big\n2,1,5\"\n"), "line 42 runs on");
        VERIFY_REFUSED(imported("note\ta\tlabel\n\"5\\\"\"\t1\t0\n" + lines("\"n{0}\"\t{3}\t{1}")), "line 2 runs on");
        VERIFY_REFUSED(imported("a,b,label\n" + lines("1,{3},{1}\n2,n.d.,0\n3,n.d.,1")),
                       "line 3, column \"b\", \"n.d.\"");
        VERIFY_REFUSED(imported("a\tlabel\n900\tx\n1.014\ty\n"), "decimal or a number of thousands");
        VERIFY_REFUSED(imported("a,rate\n" + lines("{3},{0}%\n1,{0}%")), "holds amounts");
        VERIFY_REFUSED(imported("a,b,note\n1,0,n 0\n2,1,n 1\n1,0,\"\n" + lines("{3},{1},n {0}") + "2,1,\"\n"),
                       "line 4 runs on");
        VERIFY_REFUSED(imported("a,a,label\n1,2,x\n3,4,y\n"), "Two columns");
        VERIFY_REFUSED(imported("a,b,label\n"), "no rows");
        VERIFY_REFUSED(imported(clean, {"data.target=lable"}), "The nearest is \"label\"");
    }

    void infersTheTaskUnlessItIsSet() {
        std::string text = "size,colour,price\n";
        for (int row = 0; row < 30; ++row)
            text += fmt::format("{},{},{}\n", row % 3, row % 2 == 0 ? "red" : "blue", 100 + row);
        const Dataset prices = imported(text, {"data.target=price"});
        QVERIFY(prices.hasTargets());
        QVERIFY(prices.names.inputs == (Names{"size", "colour=blue", "colour=red"}));
        QVERIFY(std::ranges::equal(prices.inputs.row(2), std::array{2.0, 0.0, 1.0}));
        QVERIFY(imported(text, {"data.target=size"}).hasClasses());
        QVERIFY(imported(text, {"data.target=size", "task=regression"}).hasTargets());
        QVERIFY(imported("x0,x1\n1.5,2\n3,4.5\n").names.targets.empty());
        QVERIFY(imported("x0,colour,y0\n" + lines("{3},{2},{3}")).names.targets == Names{"y0"});
        QCOMPARE(imported("x0,y0,y1\n1,2,3\n4,5,6\n").targets.columns(), 2);
    }

    void aColumnThatCountsTheRowsIsNoInput() {
        const std::string counted = "Nr,a,label\n" + lines("{0},{3},{2}");
        QVERIFY(imported(counted).names.inputs == Names{"a"});
        VERIFY_CONTAINS(notesOn(counted), "\"Nr\" only counts the rows");
        std::string shuffledWithAGap = "a,b,serial\n";
        for (int row = 1; row < 41; ++row)
            shuffledWithAGap += fmt::format("{},{},{}\n", 0.5 * row, 0.1 * row, 1000 + (row * 7 + 5) % 41);
        QVERIFY(imported(shuffledWithAGap).names == (ColumnNames{{"a"}, {"b"}, {}}));

        QVERIFY(imported(counted, {R"(data.inputs=["Nr","a"])"}).names.inputs == (Names{"Nr", "a"}));
        QVERIFY(imported("n,label\n" + lines("{0},{2}")).names.inputs == Names{"n"});
        QVERIFY(imported("Year,a,label\n" + lines("{0},{3},{2}")).names.inputs == (Names{"Year", "a"}));
        QVERIFY(imported("age,a,label\n" + lines("{4},{3},{2}")).names.inputs == (Names{"age", "a"}));
    }

    void aFewValuesOfDigitsAndWordsAreCategories() {
        const std::string doors = "doors,label\n" + lines("2,{2}\n4,{2}\n5more,{2}");
        QVERIFY(imported(doors).names.inputs == (Names{"doors=2", "doors=4", "doors=5more"}));
        VERIFY_REFUSED(imported("doors,label\n" + lines("2,{2}\n4,{2}") + "4o,no\n"), "line 82, column \"doors\"");
    }

    void letterCaseIsIgnoredOnlyWhereItCannotMatter() {
        for (const Names& distinct :
             {Names{"AA", "Aa", "aa", "unknown"}, {"AABB", "AaBb", "aabb"}, {"mM", "mm", "none"}}) {
            std::string text = "a,label\n";
            for (const std::string& label : distinct)
                text += fmt::format("0.5,{}\n", label);
            QVERIFY(imported(text).names.classes == distinct);
            VERIFY_CONTAINS(notesOn(text), "Letter case counts");
        }
        const std::string answers = "a,label\n1,yes\n2,Yes\n3,yes\n4,no\n5,No\n6,no\n";
        QVERIFY(imported(answers).labels == (std::vector{1, 1, 1, 0, 0, 0}));
        VERIFY_CONTAINS(notesOn(answers), "Letter case is ignored");
        const Model genotypes = createModel({}, imported("a,label\n1,AA\n2,Aa\n3,aa\n"));
        VERIFY_REFUSED(matchTable(Table("a,label\n1,aA\n"), genotypes, Purpose::Scoring), "\"aA\" is none");
    }

    void theTargetStandsLastUnlessTheOnlyWordsStandFirst() {
        const std::string first = "sold,size,price\n" + lines("{2},{4},{3}");
        QVERIFY(imported(first).names.targets == Names{"sold"});
        VERIFY_CONTAINS(notesOn(first), "data.target=price");
        const std::string middle = "size,sold,price\n" + lines("{4},{2},{3}");
        QVERIFY(imported(middle).names.targets == Names{"price"});
        VERIFY_CONTAINS(notesOn(middle), "data.target=sold");
    }

    void settingsOverruleTheReader() {
        const std::string counting = "0,1,2\n" + lines("{3},{3},{3}");
        QCOMPARE(imported(counting).size(), 40);
        VERIFY_CONTAINS(notesOn(counting), "data.header=false");
        QCOMPARE(imported(counting, {"data.header=false"}).size(), 41);
        QVERIFY(imported("0.5,7.5\n1.5,2.5\n3.5,4.5\n", {"data.header=true"}).names.inputs == Names{"0.5"});

        QVERIFY(imported("3 \"dogs\n\n1,2,3\n" + std::string(clean), {"data.skip=3"}) == imported(clean));
        VERIFY_REFUSED(imported("title\na,label\n1,x\n2kg,y\n3,y\n", {"data.skip=1"}), "line 4");
        VERIFY_REFUSED(imported(clean, {"data.skip=9"}), "data.skip");

        QCOMPARE(imported("a:label\n1.5:x\n2:y\n", {"data.separator=:"}).inputs(0, 0), 1.5);
        VERIFY_REFUSED(imported(clean, {"data.separator=::"}), "one character");
        QCOMPARE(imported("a;label\n1,234;x\n5,678;y\n", {"data.decimal=,"}).inputs(0, 0), 1.234);
        QCOMPARE(imported("a;label\n1,234;x\n5,678;y\n", {"data.decimal=."}).inputs(0, 0), 1234.0);

        const std::string codes = "zone,label\n" + lines("{1}7,{2}");
        QVERIFY(imported(codes, {"data.categorical=zone"}).names.inputs == (Names{"zone=7", "zone=17"}));
        VERIFY_REFUSED(imported(codes, {"data.categorical=zome"}), "The nearest is \"zone\"");
    }

    void aModelFindsItsColumnsByName() {
        const Model model = createModel({}, imported(clean));
        const Dataset matched = matchTable(Table("Label;extra;B;A\nDOG;x;7;-4\n"), model, Purpose::Scoring).dataset;
        QVERIFY(std::ranges::equal(matched.inputs.values(), std::array{-4.0, 7.0}));
        QCOMPARE(matched.labels[0], 1);
        QCOMPARE(matchTable(Table("1.5,2\n"), model, Purpose::Prediction).dataset.inputs(0, 1), 2.0);
        VERIFY_REFUSED(matchTable(Table("a,c\n1,2\n"), model, Purpose::Prediction), "no column \"b\"");
        VERIFY_REFUSED(matchTable(Table("a,b,label\n1,2,emu\n"), model, Purpose::Scoring), "\"emu\" is none");
    }

    void scalingIsFittedOnTrainingRowsAndKeepsTinySpreads() {
        Dataset dataset{defaultNames(3, 1, 0), {}, {}, {}};
        for (int row = 0; row < 100; ++row) {
            dataset.inputs.append(std::array{1.7e9 + row, 1e-6 * row, 0.1});
            dataset.targets.append(std::array{1.0 * row});
        }
        const Experiment experiment = test::experimentWith({"data.standardize=true"});
        const Encoding encoding = createModel(experiment, dataset).encoding;
        const Samples samples = encoding.encode(dataset);
        VERIFY_NEAR(samples.inputs(99, 0), 1.7, 0.1);
        VERIFY_NEAR(samples.inputs(99, 1), samples.inputs(99, 0), 1e-5);
        QCOMPARE(samples.inputs(99, 2), 0.0F);
        const Model model = createModel(experiment, dataset);
        QVERIFY(encoding.inputs.mean == Scaling::fit(dataset.inputs, splitOf(model, dataset).train).mean);
    }

    void writtenTablesReadBackAndHoldNoFormulas() {
        Dataset dataset = imported("a,b,label\n0.1,1e-7,w\n3,4,x\n5,6,y\n7,8,z\n");
        dataset.names.classes = {"50%_a", "<b>&\"", "=1+1", "猫"};
        const std::string text = datasetCsv(dataset);
        VERIFY_CONTAINS(text, ",'=1+1\n");
        QVERIFY(imported(text) == dataset);
    }

    void damagedTablesAreReadOrRefusedButNeverCrash() {
        Random random(5);
        int refused = 0;
        for (int round = 0; round < 5000; ++round) {
            std::string text(clean);
            constexpr std::string_view alphabet = ",;\t \n\r\"#.-e0a'=";
            for (int edits = 1 + random.below(8); edits > 0 && !text.empty(); --edits)
                text.replace(random.below(count(text)), random.below(6), random.below(3),
                             alphabet[random.below(count(alphabet))]);
            try {
                const Dataset dataset = imported(text);
                QVERIFY(dataset.size() > 0 && dataset.inputs.columns() == count(dataset.names.inputs));
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 500 && refused < 4900);
    }
};

QTEST_APPLESS_MAIN(TableTest)
#include "table_test.moc"
