#include "ui/export/sheet.h"

#include "core/base/errors.h"
#include "core/io/tables/csv.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace odescope {
namespace {

/// Writes each mark of a panel as rows of: panel, series, item, x, y, value.
struct NumberWriter {
    CsvWriter& csv;
    const Figure& figure;
    const Panel& panel;

    void row(const QString& series, int item, Point at, double value = std::nan("")) const {
        row(series, item, panel.xName, panel.yName, at, value);
    }
    void row(const QString& series, int item, const QString& xName, const QString& yName, Point at,
             double value) const {
        const QString name = panel.title.isEmpty() ? panel.yName : panel.title;
        csv.text(name.toStdString()).text(series.toStdString()).number(item).text(xName.toStdString()).number(at[0]);
        csv.text(yName.toStdString()).number(panel.logarithmic ? std::pow(10, at[1]) : at[1]).number(value).endRow();
    }
    void rows(const QString& series, const std::vector<Polyline>& lines) const {
        for (int item = 0; item < count(lines); ++item)
            for (const Point& point : lines[item])
                row(series, item, point);
    }

    /// Counted from the top left, as a matrix or an image is read.
    void tiles(const HeatMap& map) const {
        for (int r = 0; r < map.values.rows(); ++r)
            for (int c = 0; c < map.values.columns(); ++c)
                row(map.name, r, map.classes.empty() ? QStringLiteral("column") : "taken for " + map.classes[c],
                    map.classes.empty() ? QStringLiteral("row") : "is " + map.classes[r], {1.0 * c, 1.0 * r},
                    map.values(map.values.rows() - 1 - r, c));
    }

    void all() const {
        const auto isTiled = [](const Mark& mark) {
            return std::holds_alternative<HeatMap>(mark) && std::get<HeatMap>(mark).tiles;
        };
        // What is drawn around tiles has only a place on the screen.
        const bool ofTiles = std::ranges::any_of(panel.marks, isTiled);
        for (const Mark& mark : panel.marks)
            if (!ofTiles)
                std::visit(*this, mark);
            else if (isTiled(mark))
                tiles(std::get<HeatMap>(mark));
    }

    void operator()(const HeatMap& map) const {
        for (int r = 0; r < map.values.rows(); ++r)
            for (int c = 0; c < map.values.columns(); ++c)
                row(map.name, r, map.at(r, c), map.values(r, c));
    }
    void operator()(const Lines& lines) const { rows(seriesName(figure, lines.name, lines.colour.rgb()), lines.paths); }
    void operator()(const Patches& patches) const { rows(patches.name, patches.outlines); }
    void operator()(const Dots& dots) const {
        for (int item = 0; item < count(dots.dots); ++item)
            row(seriesName(figure, dots.name, dots.dots[item].colour), item, dots.dots[item].at);
    }
    void operator()(const Label& /*label*/) const {}
};

} // namespace

Sheet::Sheet(QSize size, std::vector<QRect> places) : size_(size), places_(std::move(places)) {
    for (const QRect& place : places_)
        canvases_.emplace_back(std::make_unique<Canvas>())->layOutAt(place);
}

void Sheet::requireSize(QSize size, double dpi) {
    const QSizeF pixels = QSizeF(size) * dpi / pixelsPerInch;
    if (std::min(size.width(), size.height()) < smallestSide)
        throw InputError("A figure must be at least {} pixels on each side.", smallestSide);
    if (std::max({pixels.width(), pixels.height(), 1.0 * size.width(), 1.0 * size.height()}) > largestSide ||
        pixels.width() * pixels.height() > mostPixels)
        throw InputError(
            "The figure would have {:.0f} by {:.0f} pixels; the limits are {} a side and {:.0f} million in all.",
            pixels.width(), pixels.height(), largestSide, mostPixels / 1e6);
}

void Sheet::setFigure(int index, Figure figure) {
    canvases_[index]->setFigure(std::move(figure));
    canvases_[index]->layOutAt(places_[index]);
}

QImage Sheet::image(double dpi) const {
    QImage image(size_ * (dpi / pixelsPerInch), QImage::Format_RGB32);
    image.fill(canvases_.front()->figure().theme.paper());
    Canvas::paintAll(image, canvases_, dpi / pixelsPerInch);
    image.setDotsPerMeterX(qRound(dpi / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

std::string Sheet::numbers() const {
    CsvWriter csv;
    csv.texts(std::vector<std::string>{"panel", "series", "item", "x_name", "x", "y_name", "y", "value"}).endRow();
    for (const auto& canvas : canvases_)
        for (const Panel& panel : canvas->figure().panels)
            NumberWriter{csv, canvas->figure(), panel}.all();
    return csv.take();
}

std::string Sheet::file(std::string_view extension, double dpi, const QString& settings) const {
    if (extension == ".csv")
        return numbers();
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (extension == ".png") {
        QImage picture = image(dpi);
        picture.setText(QStringLiteral("Odescope"), settings);
        picture.save(&buffer, "PNG");
    } else if (extension == ".svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&buffer);
        svg.setResolution(static_cast<int>(pixelsPerInch));
        svg.setSize(size_);
        svg.setViewBox(QRect({}, size_));
        svg.setTitle(QStringLiteral("Odescope"));
        svg.setDescription(settings);
        Canvas::paintAll(svg, canvases_, 1);
    } else {
        QPdfWriter pdf(&buffer);
        pdf.setResolution(static_cast<int>(pixelsPerInch));
        pdf.setPageSize(QPageSize(QSizeF(size_) / pixelsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        pdf.setCreator(QStringLiteral("Odescope"));
        pdf.setDocumentXmpMetadata(
            QStringLiteral(
                "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
                "<rdf:Description xmlns:dc='http://purl.org/dc/elements/1.1/'><dc:description>%1</dc:description>"
                "</rdf:Description></rdf:RDF></x:xmpmeta>")
                .arg(settings)
                .toUtf8());
        Canvas::paintAll(pdf, canvases_, 1);
    }
    return buffer.data().toStdString();
}

} // namespace odescope
