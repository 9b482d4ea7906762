#pragma once

#include "core/analysis/field_sampler.h"
#include "core/analysis/paths.h"
#include "core/base/progress.h"
#include "core/data/probe.h"
#include "core/train/batch_solver.h"

#include <map>

namespace odescope {

struct RowChoice;
struct AnalysisResults;

/// The solves that the pictures of one model on one dataset share. Each is made when first asked for.
/// An analysis belongs to one thread. Any call that computes throws Cancelled soon after a stop is requested.
class ModelAnalysis {
public:
    /// `results` come from a AnalysisCache. The solver must outlive the analysis.
    ModelAnalysis(std::shared_ptr<AnalysisResults> results, BatchSolver& solver, std::stop_token stop);

    bool isOf(const Model* model, const Dataset* dataset) const { return model_ == model && dataset_ == dataset; }
    void setStop(std::stop_token stop);
    /// For analyses that build on the analysis, so that they stop with it.
    const Progress& progress() const { return progress_; }

    const Model& model() const { return *model_; }
    const ModelSettings& settings() const { return model_->experiment.model; }
    const TaskLogic& task() const { return field_.architecture().task; }
    const Dataset& dataset() const { return *dataset_; }
    FieldSampler& field() { return field_; }

    /// As many rows as a picture can hold. The choice is stable while rows are added, and includes the newest.
    const Samples& shown() const { return shown_; }
    const std::vector<bool>& heldOut() const;
    const Outcome& shownOutcome();
    /// A smaller choice of rows, followed along the depth.
    const Paths& paths();
    /// Lines of a square grid over the first inputs, each `gridPoints` rows long.
    const Paths& grid();
    static constexpr int gridPoints = 33;
    const Paths& probe(const std::optional<Probe>& probe);
    /// The same for an image, with all pixels of its states.
    const Paths& wholeProbe(const std::optional<Probe>& probe);
    /// How many rows of each class (down) were taken for each class (across). It counts up to `most` held-out rows, or
    /// training rows if none are held out.
    const Grid<int>& confusion(int most);
    bool holdsRowsOut() const;
    /// The depth that pictures reach: the span, the deepest stop, or for tracking three spans.
    double extent();
    /// The axes of a state with more than three entries; they fit the whole flow, and not one depth.
    /// For images they are those in which the classes lie farthest apart at the end.
    const std::vector<Axis>& principalStateAxes();

    /// Solves any samples, with the model's own solver or another. The outcome lasts until the next solve.
    const Outcome& solve(const Samples& samples, Request request = {}, const SolverSettings* solver = nullptr);
    /// `wanted` solves if they are as cheap as those of a usual toy model, and fewer if they are dearer.
    int affordable(int wanted);
    /// Draws from a density by solving backwards from its base.
    Samples drawSamples(int rows);

private:
    RowChoice chooseRows() const;
    Paths followImages();
    Samples gridSamples() const;
    std::vector<double> depthsUpTo(double reach) const;
    Paths follow(Samples samples, bool stepRecords = false);
    Dataset rowOf(const std::optional<Probe>& probe) const;

    std::shared_ptr<AnalysisResults> results_;
    const Model* model_;
    const Dataset* dataset_;
    BatchSolver& solver_;
    FieldSampler field_;
    Progress progress_;
    const RowChoice* rows_ = nullptr;
    Samples shown_;
    std::map<int, Grid<int>> confusions_;
    std::optional<Paths> probePaths_;
    std::optional<Paths> pooledProbe_;
    std::optional<Probe> probed_;
};

} // namespace odescope
