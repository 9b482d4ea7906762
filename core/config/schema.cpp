#include "core/config/limits.h"
#include "core/config/setting.h"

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
    Builder& add(std::string_view key, std::string_view label, Member member, std::string_view help,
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
    Builder& when(Condition condition) {
        settings.back().applies = condition;
        return *this;
    }
    /// For a member whose default depends on other settings.
    Builder& resolvedBy(SettingValue (*get)(const Experiment&)) {
        settings.back().get = get;
        return *this;
    }

    std::vector<Setting> settings;
    Effect effect = Effect::NewRun;
};

void addStateSettings(Builder& b) {
    const Condition inputLayer{"`input_layer`",
                               [](const auto& e) { return e.model.augmentation.kind == AugmentationKind::InputLayer; }};
    const Condition higherOrder{"degree above 1", [](const auto& e) { return e.model.order.degree > 1; }};
    b.add("model.inputs", "Inputs", MEMBER(model.inputs),
          "The number of inputs, or of an image's channels; 0 takes it from the data.")
        .range(0, limits::columns);
    b.add("model.outputs", "Outputs", MEMBER(model.outputs),
          "The number of outputs or classes; 0 takes it from the data.")
        .range(0, limits::columns);
    b.add("model.image_size", "Image size", MEMBER(model.imageSize),
          "The height and the width, or one number for both; none takes them from the data. PNG and JPEG files are "
          "scaled to it.")
        .range(1, limits::imageSide)
        .when({"`conv`", [](const auto& e) { return e.model.takesImages(); }});
    b.add("model.augmentation.kind", "Augmentation", MEMBER(model.augmentation.kind), "How the first state is made.",
          {{"none", "None", "The flow stays in the space of the data."},
           {"zero", "Zero", "Extra dimensions start at zero, and give paths room to pass each other."},
           {"input_layer", "Input layer", "A learned map lifts the input into the larger space."}});
    b.add("model.augmentation.dims", "Extra dimensions", MEMBER(model.augmentation.dims),
          "How many dimensions, or channels, the position has beyond those of the input.")
        .range(0, 1024)
        .when({"augmented", [](const auto& e) { return e.model.augmentation.kind != AugmentationKind::None; }});
    b.add("model.augmentation.hidden", "Input net widths", MEMBER(model.augmentation.hidden),
          "Hidden widths of the input net; with none it is one linear layer.")
        .when(inputLayer);
    b.add("model.augmentation.keep_input", "Keep the input", MEMBER(model.augmentation.keepInput),
          "The input passes unchanged, and the net fills only the extra dimensions.")
        .when(inputLayer);
    b.add("model.order.degree", "Order", MEMBER(model.order.degree),
          "The order of the equation. From 2 on, the state also holds velocities.")
        .range(1, 16);
    b.add("model.order.dims", "Higher-order dimensions", MEMBER(model.order.dims),
          "How many leading entries of the position obey the higher order; 0 is all.")
        .range(0, limits::stateSize)
        .when(higherOrder);
    b.add("model.order.learned_start", "Learned start", MEMBER(model.order.learnedStart),
          "The velocities start at a linear function of the input, and not at zero.")
        .when(higherOrder);
}

void addFieldSettings(Builder& b) {
    const Condition galerkin{"`galerkin`",
                             [](const auto& e) { return e.model.variance.kind == VarianceKind::Galerkin; }};
    b.add("model.field.kind", "Field", MEMBER(model.field.kind), "The kind of net that gives the vector field.",
          {{"mlp", "Dense", "Dense layers, for tables."}, {"conv", "Convolutional", "3×3 convolutions, for images."}});
    b.add("model.field.hidden", "Hidden widths", MEMBER(model.field.hidden),
          "Hidden widths, or channels, of the field's net.");
    b.add("model.field.activation", "Activation", MEMBER(model.field.activation),
          "The activation between the layers of every net.",
          {{"tanh", "tanh", "Bounded and smooth."},
           {"softplus", "softplus", "A smooth ReLU."},
           {"silu", "SiLU", "Smooth, and not monotonic."},
           {"elu", "ELU", "Its second derivative jumps."},
           {"relu", "ReLU", "Its kinks cost an adaptive solver many steps."}});
    b.add("model.depth_variance.kind", "Depth variance", MEMBER(model.variance.kind),
          "How the field changes along the depth.",
          {{"none", "None", "One field at all depths."},
           {"concat", "Concat", "The depth is one more input of the field; the weights stay the same."},
           {"galerkin", "Galerkin", "The weights are smooth functions of the depth."},
           {"stacked", "Stacked", "Each segment of the depth has its own weights."}});
    b.add("model.depth_variance.basis", "Basis", MEMBER(model.variance.basis),
          "The functions of depth that the weights are made from.",
          {{"fourier", "Fourier", "Sines and cosines, periodic over the span."},
           {"chebyshev", "Chebyshev", "Chebyshev polynomials."},
           {"legendre", "Legendre", "Legendre polynomials."}})
        .when(galerkin);
    b.add("model.depth_variance.terms", "Terms", MEMBER(model.variance.terms), "The number of basis functions.")
        .range(1, 64)
        .when(galerkin);
    b.add("model.depth_variance.segments", "Segments", MEMBER(model.variance.segments),
          "The number of equal pieces of the span.")
        .range(1, 256)
        .when({"`stacked`", [](const auto& e) { return e.model.variance.kind == VarianceKind::Stacked; }});
    b.add("model.data_control", "Data control", MEMBER(model.dataControl),
          "The field also sees the input (for a density, the class), so each sample has a field of its own.");
}

void addEndSettings(Builder& b) {
    const Condition density{"density", [](const auto& e) { return e.task == Task::Density; }};
    b.add("model.depth.kind", "Depth", MEMBER(model.depth.kind), "Where a sample stops.",
          {{"fixed", "Fixed", "All samples stop at the span."},
           {"adaptive", "Adaptive", "A small net gives each sample its own stopping depth."}});
    b.add("model.depth.span", "Span", MEMBER(model.depth.span), "The depth S, or the scale of adaptive depths.")
        .range(0, 1000);
    b.add("model.depth.hidden", "Depth net widths", MEMBER(model.depth.hidden),
          "Hidden widths of the net that gives the stopping depth.")
        .when({"`adaptive`", [](const auto& e) { return e.model.adaptiveDepth(); }});
    b.add("model.output.kind", "Readout", MEMBER(model.output.kind), "How the last state becomes the prediction.",
          {{"linear", "Learned", "A net on the whole state; linear unless it has hidden layers."},
           {"identity", "Identity", "The first entries of the state, so the flow has to do all the work."}})
        .when({"not density", [](const auto& e) { return e.task != Task::Density; }});
    b.add("model.output.hidden", "Readout widths", MEMBER(model.output.hidden), "Hidden widths of the readout.")
        .when({"`linear`",
               [](const auto& e) { return e.task != Task::Density && e.model.output.kind == OutputKind::Linear; }});
    b.add("model.base.means", "Base means", MEMBER(model.base.means),
          "The mean of the Gaussian at the end of the flow, for each class; with none it is zero.")
        .when(density);
    b.add("model.base.std", "Base spread", MEMBER(model.base.deviation), "The standard deviation of that Gaussian.")
        .range(1e-4, 1e4)
        .when(density);
}

void addSolverSettings(Builder& b) {
    const Condition adaptive{"adaptive methods", [](const auto& e) { return e.solver.adaptive(); }};
    b.add("solver.method", "Method", MEMBER(solver.method), "The Runge-Kutta method.",
          {{"dopri5", "Dormand–Prince 5", "Adaptive, of order 5; six evaluations a step."},
           {"tsit5", "Tsitouras 5", "Adaptive, of order 5; six evaluations a step."},
           {"bosh3", "Bogacki–Shampine 3", "Adaptive, of order 3; three evaluations a step."},
           {"euler", "Euler", "Equal steps of order 1: a residual network."},
           {"midpoint", "Midpoint", "Equal steps of order 2."},
           {"rk4", "Runge–Kutta 4", "Equal steps of the classical method of order 4."}});
    b.add("solver.rtol", "Relative tolerance", MEMBER(solver.rtol), "The error allowed a step, relative to the state.")
        .range(0, 1)
        .when(adaptive);
    b.add("solver.atol", "Absolute tolerance", MEMBER(solver.atol), "The error allowed a step, whatever the state.")
        .range(1e-12, 1)
        .when(adaptive);
    b.add("solver.control", "Step control", MEMBER(solver.control), "Who shares a step size.",
          {{"sample", "Per sample", "Each sample has its own steps, and never depends on the others."},
           {"batch", "Per batch", "One step size for the batch, as in published NFE figures."}})
        .when(adaptive);
    b.add("solver.max_steps", "Step limit", MEMBER(solver.maxSteps),
          "The solver gives up after this many attempts in one segment.")
        .range(1, limits::solverSteps)
        .when(adaptive);
    b.add("solver.steps", "Steps", MEMBER(solver.steps), "The number of equal steps in each segment.")
        .range(1, limits::solverSteps)
        .when({"fixed methods", [](const auto& e) { return !e.solver.adaptive(); }});
}

void addTrainingSettings(Builder& b) {
    b.add("training.steps", "Steps", MEMBER(training.steps), "The number of optimizer steps.").range(0, 1e9);
    b.add("training.batch", "Batch size", MEMBER(training.batch), "Rows in a step; all of them, if there are fewer.")
        .range(1, limits::rows);
    b.add("training.optimizer", "Optimizer", MEMBER(training.optimizer), "With PyTorch's formulas and constants.",
          {{"adam", "Adam", "Weight decay is added to the gradient."},
           {"adamw", "AdamW", "Weight decay shrinks the weights directly."},
           {"sgd", "SGD", "Plain gradient descent."}});
    b.add("training.learning_rate", "Learning rate", MEMBER(training.learningRate), "The size of the first step.")
        .range(0, 1e12);
    b.add("training.schedule", "Schedule", MEMBER(training.schedule), "How the learning rate changes.",
          {{"constant", "Constant", "It stays as it is."},
           {"cosine", "Cosine", "It falls to zero over the steps, and starts again if training goes on."}});
    b.add("training.weight_decay", "Weight decay", MEMBER(training.weightDecay), "Pulls all parameters to zero.")
        .range(0, 1000);
    b.add("training.clip", "Gradient clip", MEMBER(training.clip), "The largest norm of a gradient; 0 is off.")
        .range(0, 1e12);
    b.add("training.kinetic", "Kinetic penalty", MEMBER(training.kinetic),
          "The weight of the integral of the squared field in the loss. It favours straight, cheap paths.")
        .range(0, 1e6);
    b.add("training.gradient", "Gradient", MEMBER(training.gradient), "How the solve is differentiated.",
          {{"backprop", "Backprop", "Exact for the steps taken; memory grows with their number."},
           {"adjoint", "Adjoint", "A second solve, backwards; memory does not grow."}});
}

void addDataSettings(Builder& b) {
    const Condition generated{"generators", [](const auto& e) { return e.data.generator != Generator::None; }};
    const Condition table{"tables", [](const auto& e) { return !e.data.file.empty() && !e.model.takesImages(); }};
    b.add("data.generator", "Dataset", MEMBER(data.generator), "A built-in dataset.",
          {{"none", "None", "The data comes from a file or a drawing."},
           {"annuli", "Annuli", "Rings, one inside the other."},
           {"moons", "Moons", "Two interleaved half circles."},
           {"spirals", "Spirals", "Arms that wind around each other."},
           {"xor", "XOR", "Opposite quadrants share a class."},
           {"checkerboard", "Checkerboard", "Four by four squares."},
           {"blobs", "Blobs", "Gaussian clusters on a circle."},
           {"reflection", "Reflection", "The function y = −x on [−1, 1]."},
           {"endpoints", "Two points", "The reflection at x = −1 and x = 1 only."},
           {"crossing", "Crossing", "Two Gaussian classes on a line, at −1 and 1."},
           {"cloud", "Tracking", "Starting points around (1, 0), to follow a curve."},
           {"fashion_mnist", "Fashion-MNIST", "70,000 grey pictures of clothes in ten classes, by Zalando Research."}});
    b.add("data.samples", "Samples", MEMBER(data.samples),
          "The number of rows to generate, or of images to use; all of them by default.")
        .range(1, limits::rows)
        .resolvedBy([](const Experiment& e) { return SettingValue(std::int64_t{e.data.samplesOrDefault()}); })
        .when(generated);
    b.add("data.noise", "Noise", MEMBER(data.noise),
          "The standard deviation of the noise; each generator has its own default.")
        .range(0, 100)
        .resolvedBy([](const Experiment& e) { return SettingValue(e.data.noiseOrDefault()); })
        .when({"generated points",
               [](const auto& e) { return e.data.generator != Generator::None && !e.model.takesImages(); }});
    b.add("data.classes", "Classes", MEMBER(data.classes), "The number of rings, arms or clusters.")
        .range(2, limits::classes)
        .when({"`annuli`, `spirals`, `blobs`", [](const auto& e) {
                   const Generator generator = e.data.generator;
                   return generator == Generator::Annuli || generator == Generator::Spirals ||
                          generator == Generator::Blobs;
               }});
    b.add("data.file", "File", MEMBER(data.file),
          "A CSV table, or a file or folder of images, relative to the file that names it. It takes the place of a "
          "generator.");
    b.add("data.target", "Target", MEMBER(data.target), "The columns to predict; inferred if none are named.")
        .when(table);
    b.add("data.inputs", "Inputs", MEMBER(data.inputs), "The input columns; all the others if none are named.")
        .when(table);
    b.effect = Effect::NewRun;
    b.add("data.standardize", "Standardize", MEMBER(data.standardize),
          "Scale inputs and regression targets by the mean and deviation of the training rows. On by default for files "
          "and images.")
        .resolvedBy([](const Experiment& e) { return SettingValue(e.data.standardizes()); })
        .when({"not tracking", [](const auto& e) { return e.task != Task::Tracking; }});
    b.add("data.test_fraction", "Test share", MEMBER(data.testFraction),
          "The share of each class that is held out of training, unless the data has a test split of its own.")
        .range(0, 0.9);
    b.effect = Effect::Live;
    b.add("data.curve", "Curve", MEMBER(data.curve),
          "The curve to track. Listed points are passed at equal intervals over the span.")
        .when({"tracking", [](const auto& e) { return e.task == Task::Tracking; }});
    b.settings.back().kind = SettingKind::Curve;
}

std::vector<Setting> buildSchema() {
    Builder b;
    b.effect = Effect::Live;
    b.add("description", "Description", MEMBER(description), "A line about the experiment.");
    b.effect = Effect::NewRun;
    b.add("task", "Task", MEMBER(task), "What is learned.",
          {{"auto", "From the data", "Classification for labels, regression for other targets."},
           {"classification", "Classification", "Tell classes apart."},
           {"regression", "Regression", "Fit a function."},
           {"tracking", "Tracking", "Follow a curve along the depth."},
           {"density", "Density", "Flow the data into a Gaussian."}});
    b.add("seed", "Seed", MEMBER(seed), "Fixes the data, the split, the first weights and the batches.")
        .range(0, 0x1p53);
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
