#include "core/model/field.h"

#include "core/base/grid.h"
#include "core/model/basis.h"
#include "core/simd/row_kernels.h"

namespace odescope {
namespace {

constexpr size_t depthsKept = 64;
constexpr size_t valuesKept = 1U << 18U;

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
    formedDepths_.clear();
    formed_.clear();
    pendingDepths_.clear();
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
    if (const auto found = std::ranges::find(formedDepths_, depth); found != formedDepths_.end())
        return formed_.data() + (found - formedDepths_.begin()) * size;
    if (formedDepths_.size() >= depthsKept || formed_.size() >= valuesKept) {
        formedDepths_.clear();
        formed_.clear();
    }
    formedDepths_.push_back(depth);
    formed_.resize(formed_.size() + size);
    float* const weights = formed_.data() + formed_.size() - size;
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
    const int rows = paddedRows();
    if (pendingDepths_.empty() || pendingDepths_.back() != depth) {
        if (pendingDepths_.size() >= depthsKept || pendingDepths_.size() * net().workingCount() >= valuesKept)
            flush();
        pendingDepths_.push_back(depth);
        zeroRows(atLeast(pending_, count(pendingDepths_) * rows) + (count(pendingDepths_) - 1) * rows, rows);
    }
    return pending_[(pendingDepths_.size() - 1) * rows].data();
}

void Field::flush() {
    if (pendingDepths_.empty())
        return;
    std::array<BasisValues, depthsKept> bases;
    std::ranges::transform(pendingDepths_, bases.begin(),
                           [&](float depth) { return basisAt(binding_->settings(), depth); });
    Lanes* const shared = atLeast(shared_, paddedRows());
    for (int j = 0; j < sets(); ++j) {
        std::array<kernels::Term, depthsKept> terms;
        for (size_t i = 0; i < pendingDepths_.size(); ++i)
            terms[i] = {bases[i][j], &pending_[i * paddedRows()]};
        kernels::combine(shared, nullptr, allLanes(1), {terms.data(), pendingDepths_.size()}, paddedRows());
        kernels::addScaled(gradientOfSet(j), 1, shared->data(), net().workingCount());
    }
    pendingDepths_.clear();
}

} // namespace odescope
