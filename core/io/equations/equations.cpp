#include "core/io/equations/equations.h"

#include "core/base/grid.h"

#include <QRegularExpression>
#include <muParser.h>

#include <deque>
#include <map>
#include <set>

namespace odescope {
namespace {

constexpr int mostLines = 256;
constexpr int highestOrder = 8;

enum class Kind { Slope, Start, Definition };

struct Statement {
    Kind kind;
    int line;
    std::string name; ///< of a start with its primes, and otherwise without
    int order;
    std::string formula;
    int column; ///< of the formula
};

/// Signs that come with text from a book or from Python. Each replacement is as long in bytes, so places stay.
std::string plainSigns(std::string text) {
    for (const auto& [sign, plain] :
         {std::pair("**", "^ "), std::pair("\u2212", "-  "), std::pair("\u00b7", "* "), std::pair("\u00d7", "* "),
          std::pair("\u00b2", "^2"), std::pair("\u00b3", "^3"), std::pair("\u2032", "'  "), std::pair("\u2019", "'  "),
          std::pair("\u2033", "'' ")})
        for (size_t at = text.find(sign); at != text.npos; at = text.find(sign, at))
            text.replace(at, std::string_view(sign).size(), plain);
    return text.substr(0, text.find('#'));
}

std::optional<Statement> statementOn(int line, const std::string& typed) {
    static const QRegularExpression left(
        QStringLiteral(R"(^\s*(?:d([^\W\d]\w*)\s*/\s*dt|([^\W\d]\w*)((?:'\s*)*)(\(\s*0\s*\))?(?:\(t\))?)\s*$)"),
        QRegularExpression::UseUnicodePropertiesOption);
    const std::string text = plainSigns(typed);
    if (text.find_first_not_of(" \t\r") == text.npos)
        return std::nullopt;
    const size_t equals = text.find('=');
    const QString head = QString::fromStdString(text.substr(0, equals));
    const QRegularExpressionMatch match = left.match(head);
    if (equals == text.npos || !match.hasMatch())
        throw EquationError(line, 0, Message("A line must begin as x' =, x'' =, x(0) = or k = does."));
    const int order = match.hasCaptured(1) ? 1 : static_cast<int>(match.captured(3).count(u'\''));
    if (order > highestOrder)
        throw EquationError(line, 0, Message("The order of an equation is limited to {}.", highestOrder));
    const std::string name = match.captured(match.hasCaptured(1) ? 1 : 2).toStdString();
    const Kind kind = match.hasCaptured(4) ? Kind::Start : order > 0 ? Kind::Slope : Kind::Definition;
    return Statement{kind,
                     line,
                     kind == Kind::Start ? name + std::string(order, '\'') : name,
                     order,
                     text.substr(equals + 1),
                     static_cast<int>(equals) + 1};
}

Message faultOf(const mu::ParserError& error) {
    const std::string token = error.GetToken().substr(0, error.GetToken().find(' '));
    switch (error.GetCode()) {
    case mu::ecUNASSIGNABLE_TOKEN:
        return Message(
            "\"{:.40}\" is not known as a variable, as a function such as sin, or as a constant from a line above.",
            token);
    case mu::ecMISSING_PARENS:
        return Message("A bracket is not closed.");
    case mu::ecUNEXPECTED_EOF:
    case mu::ecEMPTY_EXPRESSION:
        return Message("The formula ends too early.");
    case mu::ecUNEXPECTED_VAR:
    case mu::ecUNEXPECTED_VAL:
    case mu::ecUNEXPECTED_FUN:
        return Message("A sign such as * is missing before \"{:.40}\".", token);
    case mu::ecTOO_MANY_PARAMS:
    case mu::ecTOO_FEW_PARAMS:
        return Message("\"{:.40}\" takes another number of arguments.", token);
    default:
        return Message("\"{:.40}\" cannot stand here.", token);
    }
}

/// What a value changes with.
struct Dependence {
    bool series = false;
    bool time = false;
    bool state = false;

    void add(const Dependence& other) { *this = {series || other.series, time || other.time, state || other.state}; }
};

} // namespace

EquationError::EquationError(int atLine, int atColumn, const Message& fault)
    : InputError(Message("In equation {}, at character {}:", atLine + 1, atColumn + 1).then(fault)), line(atLine),
      column(atColumn) {}

class Equations::Implementation {
public:
    explicit Implementation(const Names& lines) {
        if (count(lines) > mostLines)
            throw EquationError(mostLines, 0, Message("Equations are limited to {} lines.", mostLines));
        std::vector<Statement> statements;
        for (int line = 0; line < count(lines); ++line)
            if (const std::optional<Statement> statement = statementOn(line, lines[line]))
                statements.push_back(*statement);
        time_ = &declare({}, "t", {.time = true});
        for (const Kind kind : {Kind::Slope, Kind::Definition})
            for (const Statement& statement : statements)
                if (statement.kind == kind)
                    kind == Kind::Slope ? addVariables(statement) : addDefinition(statement);
        if (variables.empty())
            throw EquationError(0, 0, Message("There is no slope. Write one as x' = -x."));
        starts_.resize(variables.size());
        for (const Statement& statement : statements)
            if (statement.kind != Kind::Definition)
                statement.kind == Kind::Slope ? addSlopes(statement) : addStart(statement);
    }

    Draw draw(Random& random, double low, double high) {
        Draw series;
        for (const Definition& constant : constants_)
            series.constants.push_back(*constant.value = constant.range.drawn(random));
        for (const std::optional<Range>& start : starts_)
            series.start.push_back(start ? start->drawn(random) : random.uniform(low, high));
        return series;
    }

    void evaluate(const Draw& series, double time, std::span<const double> state, std::span<double> slopes,
                  std::span<double> forcingValues) {
        *time_ = time;
        for (size_t i = 0; i < constants_.size(); ++i)
            *constants_[i].value = series.constants[i];
        for (size_t i = 0; i < state_.size(); ++i)
            *state_[i] = state[i];
        for (const Definition& formula : formulas_)
            *formula.value = formula.range.low->Eval();
        for (size_t i = 0; i < slopes_.size(); ++i)
            slopes[i] = slopes_[i] ? slopes_[i]->Eval() : state[i + 1];
        for (size_t i = 0; i < forcingValues.size(); ++i)
            forcingValues[i] = symbols_.at(forcings[i]).value;
    }

    Names variables;
    Names forcings;
    Dependence ofSlopes;

private:
    struct Symbol {
        double value = 0;
        Dependence dependence;
    };
    struct Range {
        const mu::Parser* low = nullptr;
        const mu::Parser* high = nullptr; ///< null for a single value
        Dependence dependence;

        double drawn(Random& random) const { return high ? random.uniform(low->Eval(), high->Eval()) : low->Eval(); }
    };
    struct Definition {
        double* value;
        Range range;
    };

    double& declare(const Statement& statement, const std::string& name, const Dependence& dependence) {
        const auto [entry, isNew] = symbols_.try_emplace(name, Symbol{0, dependence});
        if (!isNew)
            throw EquationError(statement.line, 0,
                                name == "t" ? Message("t is the time, and cannot be defined.")
                                            : Message("\"{:.40}\" is defined twice.", name));
        return entry->second.value;
    }

    const mu::Parser* compiled(const Statement& statement, size_t from, size_t size, Dependence& dependence) {
        const std::string text = statement.formula.substr(from, size);
        const auto fault = [&](int at, const Message& why) {
            return EquationError(statement.line,
                                 statement.column + static_cast<int>(from) + std::clamp(at, 0, count(text)), why);
        };
        // The parser would take it for an assignment.
        if (const auto sign = QRegularExpression(QStringLiteral("(?<![<>=!])=(?!=)")).match(QString::fromLatin1(text));
            sign.hasMatch())
            throw fault(static_cast<int>(sign.capturedStart()), Message("A line has only one =."));
        mu::Parser& parser = parsers_.emplace_back();
        try {
            std::string letters = std::string(parser.ValidNameChars()) + '\'';
            for (int byte = 0x80; byte <= 0xff; ++byte)
                letters += static_cast<char>(byte);
            parser.DefineNameChars(letters.c_str());
            for (const auto& [name, value] : {std::pair("pi", std::numbers::pi), std::pair("\u03c0", std::numbers::pi),
                                              std::pair("e", std::numbers::e)})
                if (!symbols_.contains(name))
                    parser.DefineConst(name, value);
            for (auto& [name, symbol] : symbols_)
                parser.DefineVar(name, &symbol.value);
            parser.SetExpr(text);
            parser.Eval();
            if (parser.GetNumResults() != 1)
                throw fault(static_cast<int>(text.rfind(',')),
                            Message("A comma cannot stand here. Write decimals with a point."));
            for (const auto& used : parser.GetUsedVar())
                dependence.add(symbols_.at(used.first).dependence);
        } catch (const mu::ParserError& error) {
            const size_t at =
                error.GetToken().empty()
                    ? text.npos
                    : text.rfind(error.GetToken().substr(0, error.GetToken().find(' ')), std::max(error.GetPos(), 0));
            throw fault(at == text.npos ? error.GetPos() : static_cast<int>(at), faultOf(error));
        }
        return &parser;
    }

    Range rangeOf(const Statement& statement) {
        const size_t dots = statement.formula.find("..");
        Range range{.dependence = {.series = dots != std::string::npos}};
        range.low = compiled(statement, 0, dots, range.dependence);
        if (dots != std::string::npos)
            range.high = compiled(statement, dots + 2, std::string::npos, range.dependence);
        if ((range.high || statement.kind == Kind::Start) && (range.dependence.time || range.dependence.state))
            throw EquationError(statement.line, statement.column,
                                Message("A start or a range can depend only on constants."));
        return range;
    }

    void addVariables(const Statement& slope) {
        for (int primes = 0; primes < slope.order; ++primes) {
            variables.push_back(slope.name + std::string(primes, '\''));
            state_.push_back(&declare(slope, variables.back(), {.state = true}));
        }
    }

    void addDefinition(const Statement& statement) {
        const Range range = rangeOf(statement);
        const Dependence& dependence = range.dependence;
        (dependence.time || dependence.state ? formulas_ : constants_)
            .push_back({&declare(statement, statement.name, dependence), range});
        if (dependence.time && !dependence.state)
            forcings.push_back(statement.name);
    }

    void addSlopes(const Statement& slope) {
        slopes_.resize(slopes_.size() + slope.order - 1);
        slopes_.push_back(compiled(slope, 0, std::string::npos, ofSlopes));
    }

    void addStart(const Statement& start) {
        const auto variable = std::ranges::find(variables, start.name);
        if (variable == variables.end())
            throw EquationError(start.line, 0, Message("\"{:.40}\" has a start, but no slope.", start.name));
        if (std::exchange(starts_[variable - variables.begin()], rangeOf(start)))
            throw EquationError(start.line, 0, Message("\"{:.40}\" has two starts.", start.name));
    }

    std::map<std::string, Symbol> symbols_;
    std::deque<mu::Parser> parsers_;
    double* time_ = nullptr;
    std::vector<double*> state_;
    std::vector<Definition> constants_;
    std::vector<Definition> formulas_;
    std::vector<const mu::Parser*> slopes_; ///< null where the slope is the next variable
    std::vector<std::optional<Range>> starts_;
};

Equations::Equations(const Names& lines) : implementation_(std::make_unique<Implementation>(lines)) {}
Equations::~Equations() = default;

const Names& Equations::variables() const {
    return implementation_->variables;
}

const Names& Equations::forcings() const {
    return implementation_->forcings;
}

bool Equations::isOneField() const {
    return !implementation_->ofSlopes.series && !implementation_->ofSlopes.time;
}

Equations::Draw Equations::draw(Random& random, double low, double high) {
    return implementation_->draw(random, low, high);
}

void Equations::evaluate(const Draw& series, double time, std::span<const double> state, std::span<double> slopes,
                         std::span<double> forcings) {
    implementation_->evaluate(series, time, state, slopes, forcings);
}

} // namespace odescope
