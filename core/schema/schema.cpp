#include "core/config/limits.h"
#include "core/schema/setting.h"
#include "core/tasks/task.h"

#include <algorithm>

// The member of an experiment that a setting reads and writes.
#define MEMBER(path) ([](auto& e) -> auto& { return e.path; })

namespace odescope {
namespace {

template <class T>
constexpr SettingKind kindOf() {
    if constexpr (std::is_same_v<T, bool>)
        return SettingKind::Flag;
    else if constexpr (std::is_enum_v<T>)
        return SettingKind::Choice;
    else if constexpr (std::is_integral_v<T>)
        return SettingKind::Integer;
    else if constexpr (std::is_same_v<T, double>)
        return SettingKind::Number;
    else if constexpr (std::is_same_v<T, Widths>)
        return SettingKind::WidthList;
    else if constexpr (std::is_same_v<T, Names>)
        return SettingKind::NameList;
    else if constexpr (std::is_same_v<T, Points>)
        return SettingKind::PointList;
    else
        return SettingKind::Text;
}

template <class T>
T plainType(T);
template <class T>
T plainType(std::optional<T>);

/// Collects the settings. Each call after add() refines the latest one.
class Builder {
public:
    /// `choices` are in the order of the enumeration.
    template <class Member>
    Builder& add(std::string_view key, const Message& label, Member member, const Message& help,
                 const std::vector<Choice>& choices = {}) {
        using Stored = std::remove_cvref_t<decltype(member(std::declval<Experiment&>()))>;
        using Value = decltype(plainType(Stored{}));
        Setting& setting = settings.emplace_back();
        setting.key = key;
        setting.label = label;
        setting.help = help;
        setting.kind = kindOf<Value>();
        setting.choices = choices;
        setting.effect = effect;
        if constexpr (std::is_enum_v<Value>) {
            setting.get = [=](const Experiment& e) { return std::string(choices[static_cast<int>(member(e))].name); };
            setting.store = [=](Experiment& e, const SettingValue& value) {
                const auto found = std::ranges::find(choices, std::get<std::string>(value), &Choice::name);
                member(e) = static_cast<Value>(found - choices.begin());
            };
        } else {
            using Held = std::conditional_t<std::is_same_v<Value, int>, std::int64_t, Value>;
            if constexpr (std::is_same_v<Stored, Value>)
                setting.get = [=](const Experiment& e) { return SettingValue(Held(member(e))); };
            setting.store = [=](Experiment& e, const SettingValue& value) { member(e) = Value(std::get<Held>(value)); };
        }
        if (setting.kind == SettingKind::WidthList)
            range(1, limits::width);
        if (setting.kind == SettingKind::PointList)
            range(-1e6, 1e6);
        return *this;
    }

    Builder& range(double minimum, double maximum) {
        settings.back().minimum = minimum;
        settings.back().maximum = maximum;
        return *this;
    }
    Builder& when(const Condition& condition) {
        settings.back().applies = condition;
        return *this;
    }
    /// For a setting that trained weights can be used under, although they were not trained for it.
    Builder& keepsWeights() {
        settings.back().effect = Effect::NewRun;
        return *this;
    }
    Builder& quietly() {
        settings.back().quiet = true;
        return *this;
    }
    /// For a member whose default depends on other settings.
    Builder& resolvedBy(SettingValue (*get)(const Experiment&)) {
        settings.back().get = get;
        return *this;
    }

    std::vector<Setting> settings;
    Effect effect = Effect::NewModel;
};

void addStateSettings(Builder& b) {
    const Condition inputLayer{Message("`input_layer`"),
                               [](const auto& e) { return e.model.augmentation.kind == AugmentationKind::InputLayer; }};
    const Condition higherOrder{Message("degree above 1"), [](const auto& e) { return e.model.order.degree > 1; }};
    b.add("model.inputs", Message("Inputs"), MEMBER(model.inputs),
          Message("The number of inputs, or of an image's channels; 0 takes it from the data."))
        .range(0, limits::columns);
    b.add("model.outputs", Message("Outputs"), MEMBER(model.outputs),
          Message("The number of outputs or classes; 0 takes it from the data."))
        .range(0, limits::columns);
    b.add("model.forcings", Message("Forcings"), MEMBER(model.forcings),
          Message("The number of known signals that the field gets; 0 takes it from the data."))
        .range(0, limits::columns)
        .when({Message("dynamics"), [](const auto& e) { return taskOf(e).runsInTime; }})
        .quietly();
    b.add("model.image_size", Message("Image size"), MEMBER(model.imageSize),
          Message(
              "The height and the width, or one number for both; none takes them from the data. PNG and JPEG files are "
              "scaled to it."))
        .range(1, limits::imageSide)
        .when({Message("`conv`"), [](const auto& e) { return e.model.takesImages(); }});
    b.add(
        "model.augmentation.kind", Message("Augmentation"), MEMBER(model.augmentation.kind),
        Message("How the first state is made."),
        {{"none", Message("None"), Message("The flow stays in the space of the data.")},
         {"zero", Message("Zero"), Message("Extra dimensions start at zero, and give paths room to pass each other.")},
         {"input_layer", Message("Input layer"), Message("A learned map lifts the input into the larger space.")}});
    b.add("model.augmentation.dims", Message("Extra dimensions"), MEMBER(model.augmentation.dims),
          Message("How many dimensions, or channels, the position has beyond those of the input."))
        .range(0, 1024)
        .when(
            {Message("augmented"), [](const auto& e) { return e.model.augmentation.kind != AugmentationKind::None; }});
    b.add("model.augmentation.hidden", Message("Input net widths"), MEMBER(model.augmentation.hidden),
          Message("Hidden widths of the input net; with none it is one linear layer."))
        .when(inputLayer);
    b.add("model.augmentation.keep_input", Message("Keep the input"), MEMBER(model.augmentation.keepInput),
          Message("The input passes unchanged, and the net fills only the extra dimensions."))
        .when(inputLayer);
    b.add("model.order.degree", Message("Order"), MEMBER(model.order.degree),
          Message("The order of the equation. From 2 on, the state also holds velocities."))
        .range(1, 16);
    b.add("model.order.dims", Message("Higher-order dimensions"), MEMBER(model.order.dims),
          Message("How many leading entries of the position obey the higher order; 0 is all."))
        .range(0, limits::stateSize)
        .when(higherOrder);
    b.add("model.order.learned_start", Message("Learned start"), MEMBER(model.order.learnedStart),
          Message("The velocities start at a linear function of the input, and not at zero."))
        .when(higherOrder);
}

void addFieldSettings(Builder& b) {
    const Condition galerkin{Message("`galerkin`"),
                             [](const auto& e) { return e.model.variance.kind == VarianceKind::Galerkin; }};
    b.add("model.field.kind", Message("Field"), MEMBER(model.field.kind),
          Message("The kind of net that gives the vector field."),
          {{"mlp", Message("Dense"), Message("Dense layers, for tables.")},
           {"conv", Message("Convolutional"), Message("3×3 convolutions, for images.")}});
    b.add("model.field.hidden", Message("Hidden widths"), MEMBER(model.field.hidden),
          Message("Hidden widths, or channels, of the field's net."));
    b.add("model.field.activation", Message("Activation"), MEMBER(model.field.activation),
          Message("The activation between the layers of every net."),
          {{"tanh", Message("tanh"), Message("Bounded and smooth.")},
           {"softplus", Message("softplus"), Message("A smooth ReLU.")},
           {"silu", Message("SiLU"), Message("Smooth, and not monotonic.")},
           {"elu", Message("ELU"), Message("Its second derivative jumps.")},
           {"relu", Message("ReLU"), Message("Its kinks cost an adaptive solver many steps.")}});
    b.add(
        "model.depth_variance.kind", Message("Depth variance"), MEMBER(model.variance.kind),
        Message("How the field changes along the depth."),
        {{"none", Message("None"), Message("One field at all depths.")},
         {"concat", Message("Concat"), Message("The depth is one more input of the field; the weights stay the same.")},
         {"galerkin", Message("Galerkin"), Message("The weights are smooth functions of the depth.")},
         {"stacked", Message("Stacked"), Message("Each segment of the depth has its own weights.")}});
    b.add("model.depth_variance.basis", Message("Basis"), MEMBER(model.variance.basis),
          Message("The functions of depth that the weights are made from."),
          {{"fourier", Message("Fourier"), Message("Sines and cosines, periodic over the span.")},
           {"chebyshev", Message("Chebyshev"), Message("Chebyshev polynomials.")},
           {"legendre", Message("Legendre"), Message("Legendre polynomials.")}})
        .when(galerkin);
    b.add("model.depth_variance.terms", Message("Terms"), MEMBER(model.variance.terms),
          Message("The number of basis functions."))
        .range(1, 64)
        .when(galerkin);
    b.add("model.depth_variance.segments", Message("Segments"), MEMBER(model.variance.segments),
          Message("The number of equal pieces of the span."))
        .range(1, 256)
        .when({Message("`stacked`"), [](const auto& e) { return e.model.variance.kind == VarianceKind::Stacked; }});
    b.add("model.data_control", Message("Data control"), MEMBER(model.dataControl),
          Message("The field also sees the input (for a density, the class), so each sample has a field of its own."));
}

void addEndSettings(Builder& b) {
    const Condition density{Message("density"), [](const auto& e) { return taskOf(e).hasBase; }};
    b.add("model.depth.kind", Message("Depth"), MEMBER(model.depth.kind), Message("Where a sample stops."),
          {{"fixed", Message("Fixed"), Message("All samples stop at the span.")},
           {"adaptive", Message("Adaptive"), Message("A small net gives each sample its own stopping depth.")}});
    b.add("model.depth.span", Message("Span"), MEMBER(model.depth.span),
          Message("The depth S, or the scale of adaptive depths."))
        .range(0, 1000)
        .keepsWeights();
    b.add("model.depth.hidden", Message("Depth net widths"), MEMBER(model.depth.hidden),
          Message("Hidden widths of the net that gives the stopping depth."))
        .when({Message("`adaptive`"), [](const auto& e) { return e.model.adaptiveDepth(); }});
    b.add("model.output.kind", Message("Readout"), MEMBER(model.output.kind),
          Message("How the last state becomes the prediction."),
          {{"linear", Message("Learned"), Message("A net on the whole state; linear unless it has hidden layers.")},
           {"identity", Message("Identity"),
            Message("The first entries of the state, so the flow has to do all the work.")}})
        .when({Message("not density"), [](const auto& e) { return !taskOf(e).hasBase; }});
    b.add("model.output.hidden", Message("Readout widths"), MEMBER(model.output.hidden),
          Message("Hidden widths of the readout."))
        .when({Message("`linear`"),
               [](const auto& e) { return !taskOf(e).hasBase && e.model.output.kind == OutputKind::Linear; }});
    b.add("model.base.means", Message("Base means"), MEMBER(model.base.means),
          Message("The mean of the Gaussian at the end of the flow, for each class; with none it is zero."))
        .when(density)
        .keepsWeights();
    b.add("model.base.std", Message("Base spread"), MEMBER(model.base.deviation),
          Message("The standard deviation of that Gaussian."))
        .range(1e-4, 1e4)
        .when(density)
        .keepsWeights();
}

Choice choiceOf(Method method) {
    switch (method) {
    case Method::Dopri5:
        return {"dopri5", Message("Dormand–Prince 5"), Message("Adaptive, of order 5; six evaluations a step.")};
    case Method::Tsit5:
        return {"tsit5", Message("Tsitouras 5"), Message("Adaptive, of order 5; six evaluations a step.")};
    case Method::Bosh3:
        return {"bosh3", Message("Bogacki–Shampine 3"), Message("Adaptive, of order 3; three evaluations a step.")};
    case Method::Euler:
        return {"euler", Message("Euler"), Message("Equal steps of order 1: a residual network.")};
    case Method::Midpoint:
        return {"midpoint", Message("Midpoint"), Message("Equal steps of order 2.")};
    case Method::Rk4:
        return {"rk4", Message("Runge–Kutta 4"), Message("Equal steps of the classical method of order 4.")};
    }
    return {};
}

void addSolverSettings(Builder& b) {
    std::vector<Choice> methods;
    std::ranges::transform(allMethods(), std::back_inserter(methods), choiceOf);
    const Condition adaptive{Message("adaptive methods"), [](const auto& e) { return e.solver.adaptive(); }};
    b.add("solver.method", Message("Method"), MEMBER(solver.method), Message("The Runge-Kutta method."), methods);
    b.add("solver.rtol", Message("Relative tolerance"), MEMBER(solver.rtol),
          Message("The error allowed a step, relative to the state."))
        .range(0, 1)
        .when(adaptive);
    b.add("solver.atol", Message("Absolute tolerance"), MEMBER(solver.atol),
          Message("The error allowed a step, whatever the state."))
        .range(1e-12, 1)
        .when(adaptive);
    b.add(
         "solver.control", Message("Step control"), MEMBER(solver.control), Message("Who shares a step size."),
         {{"sample", Message("Per sample"), Message("Each sample has its own steps, and never depends on the others.")},
          {"batch", Message("Per batch"), Message("One step size for the batch, as in published NFE figures.")}})
        .when(adaptive);
    b.add("solver.max_steps", Message("Step limit"), MEMBER(solver.maxSteps),
          Message("The solver gives up after this many attempts in one segment."))
        .range(1, limits::solverSteps)
        .when(adaptive);
    b.add("solver.steps", Message("Steps"), MEMBER(solver.steps), Message("The number of equal steps in each segment."))
        .range(1, limits::solverSteps)
        .when({Message("fixed methods"), [](const auto& e) { return !e.solver.adaptive(); }});
}

void addTrainingSettings(Builder& b) {
    b.add("training.steps", Message("Steps"), MEMBER(training.steps), Message("The number of optimizer steps."))
        .range(0, 1e9);
    b.add("training.batch", Message("Batch size"), MEMBER(training.batch),
          Message("Rows in a step; all of them, if there are fewer. For a dynamics, the windows in a step."))
        .range(1, limits::rows);
    b.add("training.optimizer", Message("Optimizer"), MEMBER(training.optimizer),
          Message("With PyTorch's formulas and constants."),
          {{"adam", Message("Adam"), Message("Weight decay is added to the gradient.")},
           {"adamw", Message("AdamW"), Message("Weight decay shrinks the weights directly.")},
           {"sgd", Message("SGD"), Message("Plain gradient descent.")}});
    b.add("training.learning_rate", Message("Learning rate"), MEMBER(training.learningRate),
          Message("The size of the first step."))
        .range(0, 1e12);
    b.add("training.schedule", Message("Schedule"), MEMBER(training.schedule),
          Message("How the learning rate changes."),
          {{"constant", Message("Constant"), Message("It stays as it is.")},
           {"cosine", Message("Cosine"),
            Message("It falls to zero over the steps, and starts again if training goes on.")}});
    b.add("training.weight_decay", Message("Weight decay"), MEMBER(training.weightDecay),
          Message("Pulls all parameters to zero."))
        .range(0, 1000);
    b.add("training.clip", Message("Gradient clip"), MEMBER(training.clip),
          Message("The largest norm of a gradient; 0 is off."))
        .range(0, 1e12);
    b.add("training.kinetic", Message("Kinetic penalty"), MEMBER(training.kinetic),
          Message("The weight of the integral of the squared field in the loss. It favours straight, cheap paths."))
        .range(0, 1e6);
    b.add("training.class_weights", Message("Class weights"), MEMBER(training.classWeights),
          Message("How much each class counts in training. Reported losses are not weighted."),
          {{"none", Message("None"), Message("Every row counts the same.")},
           {"balanced", Message("Balanced"), Message("Every class counts the same, however few rows it has.")}})
        .when({Message("classification"), [](const auto& e) { return taskOf(e).predictsClass(); }})
        .quietly();
    b.add("training.loss", Message("Loss"), MEMBER(training.loss),
          Message("What training makes small. Reported losses are always the squared error."),
          {{"squared", Message("Squared"), Message("The fit is the mean of the targets.")},
           {"huber", Message("Huber"),
            Message("Squared up to an error of 1 in the model's units, and linear beyond, so that wild targets count "
                    "less.")},
           {"absolute", Message("Absolute"), Message("The fit is the median of the targets.")}})
        .when({Message("regression"), [](const auto& e) { return taskOf(e).predictsNumbers(); }})
        .quietly();
    b.add("training.objective", Message("Objective"), MEMBER(training.objective),
          Message("How a density is trained. It is always scored by its likelihood."),
          {{"likelihood", Message("Likelihood"),
            Message("Make the data likely. Every step solves the flow with its trace.")},
           {"flow_matching", Message("Flow matching"),
            Message("Follow straight lines between data and noise. A step takes no solve.")}})
        .when({Message("density"), [](const auto& e) { return taskOf(e).hasBase; }})
        .keepsWeights()
        .quietly();
    b.add("training.coupling", Message("Pairing"), MEMBER(training.coupling),
          Message("Which noise each row is joined to."),
          {{"independent", Message("Random"), Message("Any noise. The lines cross, so the learned paths bend.")},
           {"optimal", Message("Optimal"),
            Message("The nearest noise, within parts of a batch and class by class. The paths are straighter.")}})
        .when({Message("`flow_matching`"), matchesFlow})
        .keepsWeights()
        .quietly();
    b.add("training.gradient", Message("Gradient"), MEMBER(training.gradient),
          Message("How the solve is differentiated."),
          {{"backprop", Message("Backprop"), Message("Exact for the steps taken; memory grows with their number.")},
           {"adjoint", Message("Adjoint"), Message("A second solve, backwards; memory does not grow.")}});
}

void addReaderSettings(Builder& b, const Condition& table) {
    b.add("data.header", Message("Header"), MEMBER(data.reader.header), Message("Whether a line names the columns."),
          {{"auto", Message("Automatic"), Message("The header and any titles are told from the rows.")},
           {"true", Message("First line"), Message("The first line that is not skipped names the columns.")},
           {"false", Message("None"), Message("Every line that is not skipped is a row.")}})
        .when(table)
        .quietly();
    b.add("data.skip", Message("Skip lines"), MEMBER(data.reader.skip),
          Message("How many lines at the top are left out."))
        .range(0, limits::rows)
        .when(table)
        .quietly();
    b.add("data.separator", Message("Separator"), MEMBER(data.reader.separator),
          Message("The character between cells, or `tab` or `space`; inferred if none is given."))
        .when(table);
    b.add("data.decimal", Message("Decimal mark"), MEMBER(data.reader.decimal),
          Message("`.` or `,`; inferred if none is given."))
        .when(table);
    b.add("data.encoding", Message("Encoding"), MEMBER(data.reader.encoding),
          Message("The name of the text's encoding, such as `windows-1252` or `GBK`; UTF-8 if none is given."))
        .when(table);
    b.add("data.categorical", Message("Categorical"), MEMBER(data.reader.categorical),
          Message("Columns whose values are categories, although they may be numbers."))
        .when(table);
}

void addSeriesSettings(Builder& b) {
    const Condition record{Message("tables of dynamics"),
                           [](const auto& e) { return !e.data.file.empty() && taskOf(e).runsInTime; }};
    const Condition equations{Message("`equations`"),
                              [](const auto& e) { return e.data.generator == Generator::Equations; }};
    b.add("data.time", Message("Time"), MEMBER(data.overTime.time),
          Message("The column of times or dates; inferred if none is named."))
        .when(record);
    b.add("data.series", Message("Series"), MEMBER(data.overTime.series),
          Message("The column that tells the series apart; inferred if none is named."))
        .when(record);
    b.add("data.forcings", Message("Forcings"), MEMBER(data.overTime.forcings),
          Message("The columns of known signals that drive the system, and are not predicted."))
        .when(record);
    b.add("data.equations", Message("Equations"), MEMBER(data.overTime.equations),
          Message("One text for each line, such as `x' = y`, `k = 2` or `x(0) = -1..1`."))
        .when(equations);
    b.add("data.starts", Message("Series"), MEMBER(data.overTime.count),
          Message("The number of series, each from a start of its own."))
        .range(1, 1'000'000)
        .when(equations)
        .quietly();
    b.add("data.duration", Message("Duration"), MEMBER(data.overTime.duration),
          Message("The time that each series lasts."))
        .range(1e-9, 1e9)
        .when(equations)
        .quietly();
    b.add("data.irregular", Message("Irregular times"), MEMBER(data.overTime.irregular),
          Message("The times are drawn at random, and not evenly spaced."))
        .when(equations)
        .quietly();
}

void addDataSettings(Builder& b) {
    const Condition generated{Message("generators"), [](const auto& e) { return e.data.generator != Generator::None; }};
    const Condition table{Message("tables"),
                          [](const auto& e) { return !e.data.file.empty() && !e.model.takesImages(); }};
    b.add("data.generator", Message("Dataset"), MEMBER(data.generator), Message("A built-in dataset."),
          {{"none", Message("None"), Message("The data comes from a file or a drawing.")},
           {"annuli", Message("Annuli"), Message("Rings, one inside the other.")},
           {"moons", Message("Moons"), Message("Two interleaved half circles.")},
           {"spirals", Message("Spirals"), Message("Arms that wind around each other.")},
           {"xor", Message("XOR"), Message("Opposite quadrants share a class.")},
           {"checkerboard", Message("Checkerboard"), Message("Four by four squares.")},
           {"blobs", Message("Blobs"), Message("Gaussian clusters on a circle.")},
           {"reflection", Message("Reflection"), Message("The function y = −x on [−1, 1].")},
           {"endpoints", Message("Two points"), Message("The reflection at x = −1 and x = 1 only.")},
           {"crossing", Message("Crossing"), Message("Two Gaussian classes on a line, at −1 and 1.")},
           {"cloud", Message("Tracking"), Message("Starting points around (1, 0), to follow a curve.")},
           {"fashion_mnist", Message("Fashion-MNIST"),
            Message("70,000 grey pictures of clothes in ten classes, by Zalando Research.")},
           {"equations", Message("Equations"),
            Message("Series in time, from the differential equations of `data.equations`.")}});
    b.add("data.samples", Message("Samples"), MEMBER(data.samples),
          Message("The number of rows to generate, for equations in each series; or of images to use, all by default."))
        .range(1, limits::rows)
        .resolvedBy([](const Experiment& e) { return SettingValue(std::int64_t{e.data.samplesOrDefault()}); })
        .when(generated);
    b.add("data.noise", Message("Noise"), MEMBER(data.noise),
          Message("The standard deviation of the noise; each generator has its own default. For equations it is a "
                  "share of each variable's own deviation."))
        .range(0, 100)
        .resolvedBy([](const Experiment& e) { return SettingValue(e.data.noiseOrDefault()); })
        .when({Message("generated points"),
               [](const auto& e) { return e.data.generator != Generator::None && !e.model.takesImages(); }});
    b.add("data.classes", Message("Classes"), MEMBER(data.classes), Message("The number of rings, arms or clusters."))
        .range(2, limits::classes)
        .when({Message("`annuli`, `spirals`, `blobs`"), [](const auto& e) {
                   const Generator generator = e.data.generator;
                   return generator == Generator::Annuli || generator == Generator::Spirals ||
                          generator == Generator::Blobs;
               }});
    b.add("data.dark_only", Message("Dark squares only"), MEMBER(data.darkOnly),
          Message("Leave the light squares empty. It is on for a density that does not tell the classes apart."))
        .when({Message("`checkerboard`"), [](const auto& e) { return e.data.generator == Generator::Checkerboard; }})
        .quietly();
    b.add("data.file", Message("File"), MEMBER(data.file),
          Message(
              "A CSV table, or a file or folder of images, relative to the file that names it. It takes the place of a "
              "generator."));
    b.add("data.target", Message("Target"), MEMBER(data.target),
          Message("The columns to predict; inferred if none are named."))
        .when(table);
    b.add("data.inputs", Message("Inputs"), MEMBER(data.inputs),
          Message("The input columns, or the variables of a dynamics that are seen; all the others if none are named."))
        .when({Message("tables, `equations`"), [](const auto& e) {
                   return (!e.data.file.empty() && !e.model.takesImages()) || e.data.generator == Generator::Equations;
               }});
    addSeriesSettings(b);
    addReaderSettings(b, table);
    b.add("data.missing", Message("Missing cells"), MEMBER(data.missing), Message("What becomes of a row with a gap."),
          {{"fill", Message("Fill in"),
            Message("A missing number is the mean of the training rows, and a missing word is a category. Rows without "
                    "a target are left out.")},
           {"drop", Message("Leave out"), Message("Rows with any gap are left out.")},
           {"refuse", Message("Refuse"), Message("A gap is an error.")}})
        .when(table)
        .quietly();
    b.add("data.wild", Message("Wild cells"), MEMBER(data.wild),
          Message("What becomes of the few values that lie very far from all others in their column."),
          {{"tame", Message("Tame"),
            Message("A wild input counts as just beyond the other values, and a row with a wild target is left out.")},
           {"keep", Message("Keep"), Message("All values count as they are.")}})
        .when(table)
        .quietly();
    b.effect = Effect::NewModel;
    b.add("data.standardize", Message("Standardize"), MEMBER(data.standardize),
          Message("Scale inputs and regression targets by the mean and deviation of the training rows. On by default "
                  "for files "
                  "and images."))
        .resolvedBy([](const Experiment& e) { return SettingValue(e.data.standardizes()); })
        .when({Message("not tracking"), [](const auto& e) { return !taskOf(e).followsCurve; }});
    b.add("data.test_fraction", Message("Test share"), MEMBER(data.testFraction),
          Message("The share of each class that is held out of training, unless the data has a test split of its own."))
        .range(0, 0.9)
        .keepsWeights();
    b.effect = Effect::Live;
    b.add("data.curve", Message("Curve"), MEMBER(data.curve),
          Message("The curve to track. Listed points are passed at equal intervals over the span."))
        .when({Message("tracking"), [](const auto& e) { return taskOf(e).followsCurve; }});
    b.settings.back().kind = SettingKind::Curve;
}

std::vector<Choice> taskChoices() {
    std::vector<Task> tasks = allTasks();
    tasks.insert(tasks.begin(), Experiment().task);
    std::vector<Choice> choices;
    choices.reserve(tasks.size());
    for (const Task task : tasks)
        choices.push_back({logicOf(task).name, logicOf(task).label, logicOf(task).help});
    return choices;
}

std::vector<Setting> buildSchema() {
    Builder b;
    b.effect = Effect::Live;
    b.add("description", Message("Description"), MEMBER(description), Message("A line about the experiment."));
    b.effect = Effect::NewModel;
    b.add("task", Message("Task"), MEMBER(task), Message("What is learned."), taskChoices());
    b.add("seed", Message("Seed"), MEMBER(seed),
          Message("Fixes the data, the split, the first weights and the batches."))
        .range(0, 0x1p53)
        .keepsWeights();
    addStateSettings(b);
    addFieldSettings(b);
    addEndSettings(b);
    b.effect = Effect::Live;
    addSolverSettings(b);
    addTrainingSettings(b);
    b.effect = Effect::NewData;
    addDataSettings(b);
    return b.settings;
}

} // namespace

std::span<const Setting> schema() {
    static const std::vector<Setting> settings = buildSchema();
    return settings;
}

} // namespace odescope
