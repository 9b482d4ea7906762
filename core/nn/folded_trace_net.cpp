#include "core/nn/folded_trace_net.h"

#include <Eigen/Core>

namespace odescope {
namespace {

using RowMajor = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<RowMajor> matrixOf(const Net::Layer& layer, float* values) {
    return {values + layer.weights, layer.outputs, layer.inputs};
}

Eigen::Map<const RowMajor> matrixOf(const Net::Layer& layer, const float* values) {
    return {values + layer.weights, layer.outputs, layer.inputs};
}

} // namespace

FoldedTraceNet::FoldedTraceNet(int inputs, std::span<const int> hidden, int outputs, Activation activation)
    : DenseNet(inputs, hidden, outputs, activation, 1) {
    tangentWeights_ = take(workingCount_, parameterCount());
}

// Both functions add one outer product at a time, so that no sum's order depends on where a buffer lies.
void FoldedTraceNet::expand(const float* parameters, float* working) const {
    Net::expand(parameters, working);
    float* const folded = working + tangentWeights_;
    std::fill_n(folded, parameterCount(), 0.0F);
    const auto first = matrixOf(layers_.front(), parameters);
    const auto last = matrixOf(layers_.back(), parameters);
    auto q = matrixOf(layers_[1], folded);
    matrixOf(layers_.front(), folded).col(0).setOnes();
    if (layers_.size() == 2) {
        for (int d = 0; d < last.rows(); ++d)
            q.row(0) += last.row(d).cwiseProduct(first.col(d).transpose());
        return;
    }
    for (int d = 0; d < last.rows(); ++d)
        q += last.row(d).transpose().lazyProduct(first.col(d).transpose());
    q.array() *= matrixOf(layers_[1], parameters).array();
    matrixOf(layers_.back(), folded).row(0).setOnes();
}

void FoldedTraceNet::contract(const float* parameters, const float* workingGradient, float* gradient) const {
    Net::contract(parameters, workingGradient, gradient);
    const auto first = matrixOf(layers_.front(), parameters);
    const auto middle = matrixOf(layers_[1], parameters);
    const auto last = matrixOf(layers_.back(), parameters);
    const auto qBar = matrixOf(layers_[1], workingGradient + tangentWeights_);
    auto firstBar = matrixOf(layers_.front(), gradient);
    auto middleBar = matrixOf(layers_[1], gradient);
    auto lastBar = matrixOf(layers_.back(), gradient);
    for (int d = 0; d < last.rows(); ++d) {
        if (layers_.size() == 2) {
            firstBar.col(d) += qBar.row(0).cwiseProduct(last.row(d)).transpose();
            lastBar.row(d) += qBar.row(0).cwiseProduct(first.col(d).transpose());
            continue;
        }
        middleBar += qBar.cwiseProduct(last.row(d).transpose().lazyProduct(first.col(d).transpose()));
        for (int unit = 0; unit < middle.rows(); ++unit)
            firstBar.col(d) += last(d, unit) * qBar.row(unit).cwiseProduct(middle.row(unit)).transpose();
        for (int unit = 0; unit < middle.cols(); ++unit)
            lastBar.row(d) += first(unit, d) * qBar.col(unit).cwiseProduct(middle.col(unit)).transpose();
    }
}

} // namespace odescope
