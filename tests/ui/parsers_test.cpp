#include "core/base/random.h"
#include "tests/fuzz/parsers.h"
#include "tests/support/fixtures.h"

#include <QTemporaryDir>

using namespace odescope;

/// The fuzzer's parsers, on a few hundred seeded changes and on the inputs with which it once found a fault.
class ParsersTest : public QObject {
    Q_OBJECT

private slots:
    void changedInputIsReadOrRefusedByName_data() {
        QTest::addColumn<int>("index");
        for (int i = 0; i < count(test::parsers()); ++i)
            QTest::newRow(test::parsers()[i].name.data()) << i;
    }

    void changedInputIsReadOrRefusedByName() {
        QFETCH(int, index);
        const test::Parser& parser = test::parsers()[index];
        const QTemporaryDir scratch;
        const Path folder = scratch.path().toStdString();
        const Names seeds = parser.seeds(folder);
        // Any other exception ends the test.
        const auto refuses = [&](std::string_view bytes) {
            try {
                parser.read(bytes, folder);
                return false;
            } catch (const InputError&) {
                return true;
            }
        };
        for (const std::string& seed : seeds)
            QCOMPARE(test::refusalOf([&] { parser.read(seed, folder); }), test::refusalOf([] {}));

        Random random(index);
        int refused = 0;
        for (int round = 0; round < 300; ++round) {
            std::string bytes = seeds[random.below(count(seeds))];
            const int at = random.below(count(bytes));
            constexpr std::string_view telling("019-.e\",;:[]{}\\$\n\0\xFF", 19);
            if (round % 4 == 0)
                bytes.resize(at);
            else if (round % 4 == 1)
                bytes = test::withOtherValue(bytes, random);
            else
                bytes.replace(at, random.below(3), 1, telling[random.below(count(telling))]);
            refused += refuses(bytes) ? 1 : 0;
        }
        QVERIFY(refused > 0 || parser.name == "text");

        std::error_code none;
        for (const auto& entry :
             std::filesystem::directory_iterator(test::sourcePath("tests/fuzz/found") / parser.name, none))
            refuses(test::contentOf(entry.path()));
    }
};

QTEST_GUILESS_MAIN(ParsersTest)
#include "parsers_test.moc"
