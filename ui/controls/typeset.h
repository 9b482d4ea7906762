#pragma once

#include <QString>

namespace odescope {

/// Rich text for a formula in a small part of TeX: italic letters, `_` and `^` with braces, `\text{…}`, `\,` and the
/// names of Greek letters and common signs.
QString typesetFormula(const QString& formula, int pixelSize);

/// Rich text for prose with `$formulas$`, `$$displayed formulas$$`, `*emphasis*` and blank lines between paragraphs.
/// Nothing else is markup.
QString typesetProse(const QString& prose, int pixelSize);

} // namespace odescope
