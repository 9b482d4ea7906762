#include "ui/controls/typeset.h"

#include <QHash>
#include <QRegularExpression>

namespace odescope {
namespace {

QString symbolFor(const QString& name) {
    static const QHash<QString, QString> symbols = [] {
        const QStringList words =
            QStringLiteral(
                "alpha α beta β gamma γ delta δ epsilon ε theta θ lambda λ mu μ pi π sigma σ phi φ psi ψ omega ω "
                "Delta Δ Sigma Σ sum ∑ int ∫ partial ∂ infty ∞ to → mapsto ↦ le ≤ ge ≥ ne ≠ approx ≈ pm ± mp ∓ "
                "cdot · times × in ∈ dots … | ‖ , \u2009 quad \u2003")
                .split(u' ');
        QHash<QString, QString> table;
        for (qsizetype i = 0; i + 1 < words.size(); i += 2)
            table[words[i]] = words[i + 1];
        return table;
    }();
    return symbols.value(name);
}

class FormulaSetter {
public:
    explicit FormulaSetter(QStringView formula) : rest_(formula) {}

    QString group(int nesting = 0) {
        QString html;
        while (!rest_.isEmpty() && !take(u'}'))
            html += item(nesting);
        return html;
    }

private:
    bool take(QChar wanted) {
        if (!rest_.startsWith(wanted))
            return false;
        rest_ = rest_.mid(1);
        return true;
    }

    QString takeFirst(qsizetype length) {
        const QStringView first = rest_.left(length);
        rest_ = rest_.mid(first.size());
        return first.toString();
    }

    QString command(int nesting) {
        qsizetype length = 0;
        while (length < rest_.size() && rest_[length].isLetter())
            ++length;
        const QString name = takeFirst(std::max<qsizetype>(length, 1));
        if (name == u"text" && take(u'{')) {
            const QString words = takeFirst(rest_.indexOf(u'}'));
            take(u'}');
            afterOperand_ = true;
            return words.toHtmlEscaped();
        }
        const QString symbol = symbolFor(name);
        return symbol.isEmpty() ? name.toHtmlEscaped() + QChar(u'\u2009') : sign(symbol[0], nesting);
    }

    QString sign(QChar character, int nesting) {
        const bool followsOperand =
            std::exchange(afterOperand_, character.isLetterOrNumber() || QStringView(u")]'‖|").contains(character));
        QString html = character == u'-'    ? QStringLiteral("−")
                       : character == u'\'' ? QStringLiteral("′")
                                            : QString(character).toHtmlEscaped();
        if (character.isLetter() && (character.isLower() || character.unicode() < 0x370))
            return QStringLiteral("<i>%1</i>").arg(html);
        const bool spaced = QStringView(u"=<>≤≥≠≈→↦∈").contains(character) ||
                            (followsOperand && QStringView(u"+-×·").contains(character));
        if (spaced && nesting == 0)
            return QStringLiteral("&nbsp;%1&nbsp;").arg(html);
        return (character == u',' || character == u'∫') && nesting == 0 ? html + QStringLiteral("&nbsp;") : html;
    }

    QString item(int nesting) {
        if (rest_.isEmpty() || take(u' '))
            return {};
        if (nesting < 8) {
            if (take(u'{'))
                return group(nesting + 1);
            if (take(u'_'))
                return QStringLiteral("<sub>%1</sub>").arg(item(nesting + 1));
            if (take(u'^'))
                return QStringLiteral("<sup>%1</sup>").arg(item(nesting + 1));
        }
        return take(u'\\') ? command(nesting) : sign(takeFirst(1)[0], nesting);
    }

    QStringView rest_;
    bool afterOperand_ = false;
};

} // namespace

QString typesetFormula(const QString& formula, int pixelSize) {
    return QStringLiteral("<span style=\"font-family:'STIXGeneral','STIX','DejaVu Serif',serif; font-size:%1px; "
                          "white-space:nowrap\">%2</span>")
        .arg(QString::number(pixelSize), FormulaSetter(formula).group());
}

QString typesetProse(const QString& prose, int pixelSize) {
    static const QRegularExpression markup(QStringLiteral(R"(\$\$([^$]+)\$\$|\$([^$]+)\$|\*([^*]+)\*)"));
    const int formulaSize = pixelSize * 6 / 5;
    QString html;
    for (const QString& paragraph : prose.split(QStringLiteral("\n\n"))) {
        html += paragraph.startsWith(QStringLiteral("$$")) ? QStringLiteral("<p align=center") : QStringLiteral("<p");
        html += QStringLiteral(" style='margin:%1px 0; font-size:%2px'>").arg(pixelSize / 2).arg(pixelSize);
        qsizetype done = 0;
        for (const QRegularExpressionMatch& match : markup.globalMatch(paragraph)) {
            html += paragraph.mid(done, match.capturedStart() - done).toHtmlEscaped();
            html += match.hasCaptured(3) ? QStringLiteral("<i>%1</i>").arg(match.captured(3).toHtmlEscaped())
                                         : typesetFormula(match.captured(1) + match.captured(2), formulaSize);
            done = match.capturedEnd();
        }
        html += paragraph.mid(done).toHtmlEscaped() + QStringLiteral("</p>");
    }
    return html;
}

} // namespace odescope
