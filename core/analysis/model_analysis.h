#pragma once

#include "core/analysis/field_sampler.h"
#include "core/analysis/paths.h"
#include "core/analysis/series_paths.h"
#include "core/base/progress.h"
#include "core/data/probe.h"
#include "core/train/batch_solver.h"

#include <map>

namespace odescope {

struct RowChoice;
struct AnalysisResults;

/// The solves that the pictures of one model on one dataset share. Each is made when first asked for. An analysis
/// belongs to one thread. Any call that computes throws Cancelled soon after a stop is requested.
///
/// Samples and states are in the model's units. A returned reference lasts as long as the analysis, unless its function
/// says otherwise.
class ModelAnalysis {
public:
    /// `results` come from an AnalysisCache. The solver must outlive the analysis. It chooses and encodes the shown
    /// rows, and so may throw Cancelled too.
    ModelAnalysis(std::shared_ptr<AnalysisResults> results, BatchSolver& solver, std::stop_token stop);

    bool isOf(const Model* model, const Dataset* dataset) const { return model_ == model && dataset_ == dataset; }
    /// Replaces the stop token, so that an analysis can be used again after a stop.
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
    /// For each row of shown(), whether it is held out of training. Of series, shown() has a few whole ones, and these
    /// are the rows of its record.
    const std::vector<bool>& heldOut() const;
    /// The solve of shown(), in its order. For images at a fixed depth it has no losses; see appendPooled().
    const Outcome& shownOutcome();
    /// A smaller choice of rows, followed along the depth.
    const Paths& paths();
    /// The shown series followed in time; see followSeries().
    const SeriesPaths& seriesPaths(bool whole);
    /// The path of a dynamics from the probe, or without one from the first row. Entries of a probe beyond the
    /// variables are those of the state.
    Trail launched(const std::optional<Probe>& probe);
    /// States along the paths, which mark the region that the data uses. A dynamics adds the rows that it should pass.
    Grid<float> visitedStates(bool whole);
    /// Lines of a square grid over the shown inputs, each `gridPoints` rows long, followed along the depth. It has no
    /// rows unless the model has exactly two inputs.
    const Paths& grid();
    static constexpr int gridPoints = 33;
    /// The path of one input, with the solver's steps. Without a probe of the right size it takes a row of the data, or
    /// the first image shown. The reference lasts until either function is asked for another probe.
    const Paths& probe(const std::optional<Probe>& probe);
    /// The same for an image, with all pixels of its states.
    const Paths& wholeProbe(const std::optional<Probe>& probe);
    /// How many rows of each class (down) were taken for each class (across). It counts up to `most` held-out rows, or
    /// training rows if none are held out. It is only for classification, and leaves out rows whose solve failed.
    const Grid<int>& confusion(int most);
    bool holdsRowsOut() const;
    /// The depth that pictures reach: the span, the deepest stop, the last row of series, or for tracking three spans.
    double extent();
    /// The axes of a state with more than three entries; they fit the whole flow, and not one depth.
    /// For images they are those in which the classes lie farthest apart at the end.
    const std::vector<Axis>& principalStateAxes();

    /// Solves any samples, with the model's own solver or another. The outcome lasts until the next solve. Any call
    /// that computes may make one. The analysis's stop token replaces that of the request.
    const Outcome& solve(const Samples& samples, Request request = {}, const SolverSettings* solver = nullptr);
    /// How many of `wanted` solves a picture should make: all if they are as cheap as those of a usual toy model, and
    /// down to 4% if they are dearer.
    int affordable(int wanted);
    /// Draws from a density, with the model's own solver or another. The model's seed fixes the draw.
    Samples drawSamples(int rows, const SolverSettings* solver = nullptr);
    /// Such draws, followed along the depth.
    const Paths& samplePaths();
    /// Up to `most` held-out rows, or training rows if none are held out.
    Samples scoredRows(int most) const;

private:
    RowChoice chooseRows() const;
    Paths followImages();
    Samples gridSamples() const;
    std::vector<double> depthsUpTo(double reach) const;
    Paths follow(Samples samples, bool stepRecords = false);
    Dataset rowOf(const std::optional<Probe>& probe) const;
    int firstProbeRow() const;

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
