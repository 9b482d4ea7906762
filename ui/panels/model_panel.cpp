#include "ui/panels/model_panel.h"

#include "ui/controls/equation.h"
#include "ui/controls/style.h"
#include "ui/figures/figure.h"
#include "ui/panels/session.h"
#include "ui/panels/settings_form.h"

#include <QBoxLayout>
#include <QEvent>
#include <QLabel>
#include <QToolButton>

namespace odescope {

ModelPanel::ModelPanel(Session& session)
    : session_(session), equation_(new QLabel),
      explanation_(plainLabel(tr("Point at a choice to see what it does."), QStringLiteral("hint"))) {
    auto* const layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    equation_->setObjectName(QStringLiteral("callout"));
    equation_->setAccessibleName(tr("The model's equations"));
    equation_->setTextFormat(Qt::RichText);
    equation_->setAlignment(Qt::AlignCenter);
    equation_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    equation_->setFixedHeight(88);
    layout->addWidget(plainLabel(tr("MODEL"), QStringLiteral("heading")));
    layout->addWidget(equation_);

    std::vector<Option> tasks = choicesOf("task");
    tasks.erase(tasks.begin());
    for (size_t i = 0; i < tasks.size(); ++i)
        tasks[i].label = text(logicOf(allTasks()[i]).verb);
    constexpr int mostInRow = 3;
    for (int first = 0; first < count(tasks); first += mostInRow)
        addRow(tr("Task"), {tasks.begin() + first, tasks.begin() + std::min(first + mostInRow, count(tasks))},
               first == 0);
    addRow(tr("Augment"), choicesOf("model.augmentation.kind"));
    const Setting* const degree = &settingFor("model.order.degree");
    orderRow_ = addRow(
        tr("Order"),
        {{degree, std::int64_t{1}, {}, tr("First"), tr("The field gives each point its velocity.")},
         {degree,
          std::int64_t{2},
          {},
          tr("Second"),
          tr("The field gives an acceleration, so positions can cross at different speeds.")},
         {degree, std::int64_t{3}, {}, tr("Third"), tr("The state holds position, velocity and acceleration.")}});
    std::vector<Option> objectives = choicesOf("training.objective");
    Option& optimal = objectives.emplace_back(choicesOf("training.coupling")[1]);
    optimal.off = std::string("independent");
    optimal.label = tr("OT");
    objectiveRow_ = addRow(tr("Train by"), objectives);
    std::vector<Option> variance = choicesOf("model.depth_variance.kind");
    variance.erase(variance.begin());
    for (Option& option : variance)
        option.off = std::string("none");
    addRow(tr("Vary in s"), variance);
    const Setting* const control = &settingFor("model.data_control");
    Option adaptive = choicesOf("model.depth.kind")[1];
    adaptive.off = std::string("fixed");
    adaptive.label = tr("Adaptive depth");
    addRow(tr("Per input"), {{control, true, false, text(control->label), text(control->help)}, adaptive});

    explanation_->setWordWrap(true);
    explanation_->setAlignment(Qt::AlignTop);
    explanation_->setFixedHeight(44);
    layout->addWidget(explanation_);
    addForms();
    connect(&session.document, &Document::changed, this, &ModelPanel::refresh);
    connect(&session, &Session::themeChanged, this, &ModelPanel::recolour);
    recolour();
}

std::vector<ModelPanel::Option> ModelPanel::choicesOf(std::string_view key) const {
    std::vector<Option> options;
    const Setting& setting = settingFor(key);
    for (const Choice& choice : setting.choices)
        options.push_back({&setting, std::string(choice.name), {}, text(choice.label), text(choice.help)});
    return options;
}

/// Dynamics is always on offer, but other data cannot be made into series.
bool ModelPanel::asksForSeries(const Option& option) const {
    Experiment chosen;
    option.setting->store(chosen, option.value);
    return taskOf(chosen).runsInTime && !session_.document.setup().dataset->isSeries();
}

QWidget* ModelPanel::addRow(const QString& title, std::vector<Option> options, bool showsTitle) {
    auto* const holder = new QWidget;
    auto* const row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    row->setSpacing(3);
    QLabel* const label = plainLabel(showsTitle ? title : QString());
    label->setFixedWidth(54);
    row->addWidget(label);
    for (Option& option : options) {
        option.button = toolButton(option.label);
        option.button->setAccessibleName(QStringLiteral("%1: %2").arg(title, option.label));
        option.button->setObjectName(QStringLiteral("choice"));
        option.button->setCheckable(true);
        option.button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        option.button->installEventFilter(this);
        connect(option.button, &QToolButton::clicked, this, [this, option](bool on) {
            if (asksForSeries(option))
                emit session_.dynamicsWanted();
            else
                session_.document.set(option.setting->key, on ? option.value : option.off.value_or(option.value));
            refresh();
        });
        row->addWidget(option.button, static_cast<int>(option.label.size()) + 3);
        options_.push_back(option);
    }
    layout()->addWidget(holder);
    return holder;
}

void ModelPanel::addForms() {
    // Those that follow from the data, or have a better control elsewhere.
    constexpr auto elsewhere = std::to_array<std::string_view>({"model.forcings",
                                                                "data.time",
                                                                "data.series",
                                                                "data.forcings",
                                                                "data.equations",
                                                                "model.inputs",
                                                                "model.image_size",
                                                                "model.outputs",
                                                                "model.field.kind",
                                                                "model.augmentation.kind",
                                                                "model.depth_variance.kind",
                                                                "model.depth.kind",
                                                                "model.data_control",
                                                                "training.objective",
                                                                "training.coupling",
                                                                "data.generator",
                                                                "data.file",
                                                                "data.target",
                                                                "data.inputs",
                                                                "data.header",
                                                                "data.skip",
                                                                "data.separator",
                                                                "data.decimal",
                                                                "data.encoding",
                                                                "data.missing",
                                                                "data.wild",
                                                                "data.categorical"});
    const auto section = [&](const QString& title, std::initializer_list<std::string_view> prefixes) {
        std::vector<const Setting*> settings;
        for (const std::string_view prefix : prefixes)
            for (const Setting& setting : schema())
                if (setting.key.starts_with(prefix) && std::ranges::count(elsewhere, setting.key) == 0)
                    settings.push_back(&setting);
        layout()->addWidget(new SettingsForm(session_.document, title, settings));
    };
    section(tr("Strategy details"), {"model.augmentation", "model.order", "model.depth", "model.base"});
    section(tr("Network"), {"model.field", "model.output"});
    section(tr("Solver"), {"solver"});
    section(tr("Training"), {"training"});
    section(tr("Data and seed"), {"data", "seed"});
}

bool ModelPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Enter || event->type() == QEvent::FocusIn)
        explanation_->setText(std::ranges::find(options_, watched, &Option::button)->help);
    else if (event->type() == QEvent::Leave || event->type() == QEvent::FocusOut)
        explanation_->setText(tr("Point at a choice to see what it does."));
    return false;
}

void ModelPanel::recolour() {
    const Theme& theme = session_.theme();
    for (const Option& option : options_) {
        const QColor colour = strategyColour(option.setting->key, theme);
        option.button->setStyleSheet(
            QStringLiteral(
                "QToolButton#choice:checked { color: %1; border-color: %1; background: %2; font-weight: 600; }")
                .arg(colour.name(), mixed(theme.paper(), colour, 0.12).name()));
    }
    refresh();
}

void ModelPanel::refresh() {
    const Setup& setup = session_.document.setup();
    equation_->setText(QStringLiteral("<p style='line-height:92%'>%1</p>")
                           .arg(equationLines(setup.experiment, session_.theme(), 17).join(QStringLiteral("<br>"))));
    // A density is of first order, so that row makes room.
    orderRow_->setVisible(!taskOf(setup.experiment).hasBase);
    objectiveRow_->setVisible(taskOf(setup.experiment).hasBase);
    for (const Option& option : options_) {
        const bool chosen = option.setting->get(setup.experiment) == option.value;
        const QString objection =
            chosen || asksForSeries(option) ? QString() : objectionTo(setup, *option.setting, option.value);
        option.button->setChecked(chosen);
        option.button->setEnabled(objection.isEmpty());
        option.button->setToolTip(objection);
    }
}

} // namespace odescope
