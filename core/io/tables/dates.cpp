#include "core/io/tables/dates.h"

#include <QDateTime>
#include <QRegularExpression>

#include <cmath>

namespace odescope {
namespace {

constexpr double millisecondsPerDay = 86'400'000;

} // namespace

std::optional<double> parseDate(std::string_view text, DateOrder order) {
    static const QRegularExpression pattern(QStringLiteral(
        R"(^(\d{1,4})([-/.])(\d\d?)(?:\2(\d{1,4}))?(?:[T ]+(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?)?$)"));
    QString words = QString::fromLatin1(text.data(), static_cast<qsizetype>(text.size()));
    if (text.size() == 8 && text.find_first_not_of("0123456789") == text.npos)
        words.insert(6, u'-').insert(4, u'-');
    const QRegularExpressionMatch match = pattern.match(words);
    const auto field = [&](int group) { return match.capturedView(group).toInt(); };
    QDate date;
    if (match.capturedLength(1) == 4 && (match.hasCaptured(4) || match.capturedView(2) != u"."))
        date = {field(1), field(3), match.hasCaptured(4) ? field(4) : 1};
    else if (match.capturedLength(4) == 4)
        date = order == DateOrder::DayFirst || match.capturedView(2) == u"." ? QDate(field(4), field(3), field(1))
                                                                             : QDate(field(4), field(1), field(3));
    for (const char16_t* format : {u"d MMM yyyy", u"d MMMM yyyy", u"d-MMM-yyyy", u"MMM d, yyyy", u"MMMM d, yyyy"})
        if (!match.hasMatch() && !date.isValid())
            date = QDate::fromString(words, QStringView(format));
    const double seconds = match.capturedView(7).toDouble();
    if (!date.isValid() || field(5) > 24 || field(6) > 59 || seconds >= 61)
        return std::nullopt;
    const int offset = (match.capturedView(8) == u"-" ? -1 : 1) * (60 * field(9) + field(10));
    return static_cast<double>(QDate(1970, 1, 1).daysTo(date)) +
           (60 * field(5) + field(6) - offset + seconds / 60) / (24 * 60);
}

std::string dateText(double days) {
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(std::llround(days * millisecondsPerDay), Qt::UTC);
    return time
        .toString(time.time() == QTime(0, 0) ? u"yyyy-MM-dd"
                  : time.time().msec() == 0  ? u"yyyy-MM-ddTHH:mm:ss"
                                             : u"yyyy-MM-ddTHH:mm:ss.zzz")
        .toStdString();
}

double monthsLater(double days, int months) {
    const QDate date = QDate(1970, 1, 1).addDays(static_cast<qint64>(std::floor(days)));
    return days + static_cast<double>(date.daysTo(date.addMonths(months)));
}

} // namespace odescope
