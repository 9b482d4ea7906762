#pragma once

#include "core/nn/dense_net.h"

namespace odescope {

/// A dense net with one or two hidden layers, whose exact trace takes one tangent and not one for each input.
///
/// With slopes s₁ and s₂, tr(W₃ S₂ W₂ S₁ W₁) = s₂ᵀ Q s₁, where Q = W₂ ⊙ (W₁ W₃)ᵀ. That is a tangent which enters as
/// ones, goes through Q and is summed. Q is not linear in the parameters, so sets of these weights do not mix.
class FoldedTraceNet final : public DenseNet {
public:
    /// Whether a net of this shape can be folded, and gains by it. The constructor does not check this.
    static bool suits(std::span<const int> hidden, int outputs) {
        return outputs > 1 && (hidden.size() == 1 || hidden.size() == 2);
    }
    FoldedTraceNet(int inputs, std::span<const int> hidden, int outputs, Activation activation);

    void expand(const float* parameters, float* working) const override;
    void contract(const float* parameters, const float* workingGradient, float* gradient) const override;
};

} // namespace odescope
