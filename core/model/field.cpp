#include "core/model/field.h"

#include "core/base/grid.h"
#include "core/model/basis.h"
#include "core/simd/row_kernels.h"

namespace odescope {
namespace {

using BasisValues = std::array<float, maxBasisTerms>;

BasisValues basisAt(const ModelSettings& model, float depth) {
    BasisValues values;
    evaluateBasis(model.variance.basis, model.depth.span, depth, std::span(values).first(model.variance.terms));
    return values;
}

} // namespace

void Field::bind(const Binding& binding, bool oneDepth) {
    binding_ = &binding;
    galerkin_ = binding.settings().variance.kind == VarianceKind::Galerkin;
    perLane_ = galerkin_ && !oneDepth;
    formed_.reset(net().workingCount());
    pending_.reset(net().workingCount());
}

const float* Field::set(int index) const {
    return binding_->weights + binding_->architecture->field.workingOffset + index * net().workingCount();
}

float* Field::gradientOfSet(int index) const {
    return binding_->gradient + binding_->architecture->field.workingOffset + index * net().workingCount();
}

NetWeights Field::weightsFor(int segment, const Lanes* frame) {
    if (perLane_)
        return {set(0), {&depthIn(frame) + 1, static_cast<size_t>(sets())}};
    return {galerkin_ ? formedAt(depthIn(frame)[0]) : set(segment)};
}

const float* Field::formedAt(float depth) {
    const int size = net().workingCount();
    if (const float* const known = formed_.find(depth))
        return known;
    if (formed_.full())
        formed_.reset(size);
    float* const weights = formed_.add(depth);
    const BasisValues basis = basisAt(binding_->settings(), depth);
    for (int j = 0; j < sets(); ++j)
        kernels::addScaled(weights, basis[j], set(j), size);
    return weights;
}

void Field::fillBasis(const Lanes& depth, bool slopes, Lanes* out) const {
    const ModelSettings& model = binding_->settings();
    BasisValues value;
    BasisValues slope;
    for (int l = 0; l < laneCount; ++l) {
        if (l == 0 || depth[l] != depth[l - 1])
            evaluateBasis(model.variance.basis, model.depth.span, depth[l], std::span(value).first(sets()),
                          std::span(slope).first(slopes ? sets() : 0));
        for (int j = 0; j < sets(); ++j)
            out[j][l] = slopes ? slope[j] : value[j];
    }
}

void Field::forward(const Place& place, Lanes* frame) {
    frame[net().frameRows()] = place.depth;
    if (perLane_)
        fillBasis(place.depth, false, frame + net().frameRows() + 1);
    net().forward(weightsFor(place.segment, frame), frame, *binding_->scratch);
}

void Field::reverse(int segment, const Lanes* frame, Lanes* deltas) {
    net().reverse(weightsFor(segment, frame), frame, deltas, *binding_->scratch);
}

void Field::addDepthCotangent(Pass pass, Lanes& depthBar) {
    if (!galerkin_)
        return;
    Lanes* const slopes = atLeast(basisSlopes_, sets());
    fillBasis(depthIn(pass.frame), true, slopes);
    net().addWeightCotangent({set(0), {slopes, static_cast<size_t>(sets())}}, pass, depthBar, *binding_->scratch);
}

void Field::addGradient(int segment, std::span<const Pass> passes) {
    if (!galerkin_) {
        net().addGradient(passes, gradientOfSet(segment), *binding_->scratch);
        return;
    }
    if (perLane_) {
        addGradientPerLane(passes);
        return;
    }
    while (!passes.empty()) {
        const float depth = depthIn(passes.front().frame)[0];
        size_t together = 1;
        while (together < passes.size() && depthIn(passes[together].frame)[0] == depth)
            ++together;
        net().addGradient(passes.first(together), pendingAt(depth), *binding_->scratch);
        passes = passes.subspan(together);
    }
}

void Field::addGradientPerLane(std::span<const Pass> passes) {
    NetScratch& scratch = *binding_->scratch;
    const int rows = net().deltaRows();
    Lanes* const scaled = atLeast(scratch.scaledDeltas, count(passes) * rows);
    for (int j = 0; j < sets(); ++j) {
        scratch.passes.clear();
        for (const Pass& pass : passes) {
            Lanes* const deltas = scaled + scratch.passes.size() * rows;
            kernels::scaleRows(deltas, (&depthIn(pass.frame))[1 + j], pass.deltas, rows);
            scratch.passes.push_back({pass.frame, deltas});
        }
        net().addGradient(scratch.passes, gradientOfSet(j), scratch);
    }
}

float* Field::pendingAt(float depth) {
    if (float* const known = pending_.find(depth))
        return known;
    if (pending_.full())
        flush();
    return pending_.add(depth);
}

void Field::flush() {
    const std::span<const float> depths = pending_.depths();
    if (depths.empty())
        return;
    std::array<BasisValues, DepthTable::mostDepths> bases;
    std::ranges::transform(depths, bases.begin(), [&](float depth) { return basisAt(binding_->settings(), depth); });
    Lanes* const shared = atLeast(shared_, pending_.setRows());
    for (int j = 0; j < sets(); ++j) {
        std::array<kernels::Term, DepthTable::mostDepths> terms;
        for (int i = 0; i < count(depths); ++i)
            terms[i] = {bases[i][j], pending_.set(i)};
        kernels::combine(shared, nullptr, allLanes(1), {terms.data(), depths.size()}, pending_.setRows());
        kernels::addScaled(gradientOfSet(j), 1, shared->data(), net().workingCount());
    }
    pending_.reset(net().workingCount());
}

} // namespace odescope
