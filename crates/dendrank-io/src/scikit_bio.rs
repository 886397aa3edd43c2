//! scikit-bio's ordination format, which QIIME 2 and Emperor take.

use std::io::{self, Write};

use dendrank::Ordination;

use crate::{AxisExtras, push_number};

/// The format has no quotes, so nothing that ends a cell or a line can be in a label.
pub(crate) fn breaks_label(c: char) -> bool {
    c.is_control()
}

fn write_row(
    out: &mut dyn Write,
    label: Option<&str>,
    values: impl IntoIterator<Item = f64>,
) -> io::Result<()> {
    let mut line = label.map_or(String::new(), |label| label.replace(breaks_label, "_"));
    for (index, value) in values.into_iter().enumerate() {
        line.extend((index > 0 || label.is_some()).then_some('\t'));
        push_number(&mut line, value);
    }
    writeln!(out, "{line}")
}

pub(crate) fn write(
    out: &mut dyn Write,
    fit: &Ordination,
    AxisExtras { projected, variables }: AxisExtras<'_>,
) -> io::Result<()> {
    let (n, axes) = (fit.objects.count(), fit.eigenvalues.len());
    writeln!(out, "Eigvals\t{axes}")?;
    write_row(out, None, fit.eigenvalues.iter().copied())?;
    writeln!(out, "\nProportion explained\t{axes}")?;
    write_row(out, None, fit.shares())?;

    // Features are what Emperor draws as a biplot's arrows.
    let count = variables.map_or(0, |variables| variables.labels.len());
    writeln!(out, "\nSpecies\t{count}\t{}", if count == 0 { 0 } else { axes })?;
    for (label, row) in variables.iter().flat_map(|variables| variables.rows(axes)) {
        write_row(
            out,
            Some(label),
            row.iter().map(|&value| if value.is_nan() { 0.0 } else { value }),
        )?;
    }

    let new = projected.map_or(0, |new| new.labels.len());
    writeln!(out, "\nSite\t{}\t{axes}", n + new)?;
    (0..n)
        .try_for_each(|object| write_row(out, Some(&fit.objects.label(object)), fit.row(object)))?;
    for (label, row) in projected.iter().flat_map(|new| new.rows(axes)) {
        write_row(out, Some(label), row.iter().copied())?;
    }
    writeln!(out, "\nBiplot\t0\t0\n\nSite constraints\t0\t0")
}
