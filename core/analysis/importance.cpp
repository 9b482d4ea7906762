#include "core/analysis/importance.h"

#include "core/base/random.h"

#include <numeric>
#include <set>

namespace odescope {
namespace {

constexpr int triedRows = 64;
/// Of a wide table, only so many inputs are tried in the model: those that tell most by themselves.
constexpr int mostTriedInputs = 24;
constexpr int bins = 5;

/// The answers as numbers: the targets, or one column for each class.
Grid<float> answersOf(const Samples& samples) {
    Grid<float> answers =
        samples.labels.empty() ? samples.targets : Grid<float>(samples.size(), std::ranges::max(samples.labels) + 1);
    for (int row = 0; row < count(samples.labels); ++row)
        answers(row, samples.labels[row]) = 1;
    return answers;
}

/// How much the answers' means differ between equally full bins of the input.
double toldBy(const Samples& samples, const Grid<float>& answers, int input) {
    std::vector<int> rows(samples.size());
    std::iota(rows.begin(), rows.end(), 0);
    // Rows of equal value must not be binned by their order in the file.
    Random(0).shuffle(rows);
    std::ranges::stable_sort(rows, {}, [&](int row) { return samples.inputs(row, input); });
    Grid<double> sums(bins, answers.columns());
    for (int i = 0; i < count(rows); ++i)
        for (int c = 0; c < answers.columns(); ++c)
            sums(i * bins / count(rows), c) += answers(rows[i], c);
    return std::inner_product(sums.values().begin(), sums.values().end(), sums.values().begin(), 0.0);
}

bool hasTwoValues(const Samples& samples, int input) {
    std::set<float> values;
    for (int row = 0; row < samples.size() && values.size() < 3; ++row)
        values.insert(samples.inputs(row, input));
    return values.size() < 3;
}

/// The mean square by which the outputs move, for each of the inputs.
std::vector<double> movesBy(ModelAnalysis& analysis, std::span<const int> inputs) {
    const Grid<float>& shown = analysis.shown().inputs;
    const int rows = std::min(triedRows, shown.rows());
    const auto rowAt = [&](int i) { return i % rows * shown.rows() / rows; };
    Samples samples;
    for (int turn = -1; turn < count(inputs); ++turn)
        for (int i = 0; i < rows; ++i) {
            samples.inputs.append(shown.row(rowAt(i)));
            if (turn >= 0)
                samples.inputs(samples.size() - 1, inputs[turn]) = shown(rowAt(i + (3 * rows + 4) / 8), inputs[turn]);
        }
    const Grid<float>& outputs = analysis.solve(samples).outputs;
    std::vector<double> moves(inputs.size());
    for (int i = rows; i < outputs.rows(); ++i)
        for (int c = 0; c < outputs.columns(); ++c)
            moves[i / rows - 1] += std::fmin(std::pow(outputs(i, c) - outputs(i % rows, c), 2), 1e30);
    return moves;
}

} // namespace

std::array<int, 2> leadingInputs(ModelAnalysis& analysis) {
    const Samples& shown = analysis.shown();
    const Model& model = analysis.model();
    const Grid<float> answers = answersOf(shown);
    std::vector<int> inputs(analysis.settings().inputs);
    std::iota(inputs.begin(), inputs.end(), 0);
    std::vector<std::pair<bool, double>> ranks;
    ranks.reserve(inputs.size());
    for (const int input : inputs)
        ranks.emplace_back(hasTwoValues(shown, input), -toldBy(shown, answers, input));
    const auto sortInputs = [&] { std::ranges::stable_sort(inputs, {}, [&](int input) { return ranks[input]; }); };
    sortInputs();

    if (analysis.task().predictsAnswers() && shown.size() > 1 && model.weights != initialWeights(model.experiment)) {
        inputs.resize(std::min(count(inputs), mostTriedInputs));
        const std::vector<double> moves = movesBy(analysis, inputs);
        for (int i = 0; i < count(inputs); ++i)
            ranks[inputs[i]].second = -moves[i];
        sortInputs();
    }
    return {std::min(inputs[0], inputs[1]), std::max(inputs[0], inputs[1])};
}

} // namespace odescope
