//! Ordinations and spectra.

use std::path::PathBuf;

use dendrank::{Axes, Clade, PcoaOptions, Source, SpectrumOptions, Structure, View};
use dendrank_io::{AxisExtras, AxisRows, Report};
use numpy::ndarray::{ArrayView2, ShapeBuilder};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::input::Data;
use crate::job::{OrRaise, Resources};
use crate::trees::{Tree, indices, save};

pub type Floats<'py> = Bound<'py, PyArray1<f64>>;
type EigenvalueParts<'a> = (f64, usize, &'static str, &'a [usize]);
type CladeParts = (usize, [usize; 2], Option<String>);

#[pyclass(frozen, module = "dendrank._native")]
pub struct Ordination(pub dendrank::Ordination, Option<AxisRows>);

#[pyclass(frozen, module = "dendrank._native")]
pub struct Spectrum(pub dendrank::Spectrum);

/// The keywords `axes`, `variance`, `sqrt`, `unit` and `correction`.
#[derive(FromPyObject)]
pub struct PcoaKeywords(Option<String>, Option<f64>, bool, bool, Option<String>);

#[pyfunction]
pub fn pcoa(
    py: Python<'_>,
    data: Data<'_>,
    keywords: PcoaKeywords,
    resources: Resources,
) -> PyResult<Ordination> {
    let PcoaKeywords(axes, variance, sqrt, unit, correction) = keywords;
    let axes =
        Axes::from_options(axes.as_deref().map(str::parse).transpose().or_raise()?, variance)
            .or_raise()?;
    let options = PcoaOptions {
        axes,
        sqrt,
        unit,
        correction: correction.as_deref().map(str::parse).transpose().or_raise()?,
    };
    data.run(py, resources, |source, context| {
        let fit = dendrank::pcoa(source, options, context)?;
        let table = if let Source::Matrix(matrix) = source { matrix.table() } else { None };
        let variables = table.map(|(table, _)| AxisRows {
            labels: table.column_names(0),
            values: fit.correlations(table),
        });
        Ok(Ordination(fit, variables))
    })
}

fn spectrum_options(sqrt: bool, tolerance: Option<f64>) -> SpectrumOptions {
    SpectrumOptions { sqrt, tolerance: tolerance.unwrap_or(SpectrumOptions::DEFAULT_TOLERANCE) }
}

#[pyfunction]
pub fn spectrum(
    py: Python<'_>,
    data: Data<'_>,
    sqrt: bool,
    tolerance: Option<f64>,
    resources: Resources,
) -> PyResult<Spectrum> {
    data.run(py, resources, |source, context| {
        dendrank::spectrum(source, spectrum_options(sqrt, tolerance), context)
    })
    .map(Spectrum)
}

#[pyfunction]
pub fn proximity_spectrum<'py>(
    py: Python<'py>,
    data: Data<'_>,
    x: f64,
    sqrt: bool,
    tolerance: Option<f64>,
) -> PyResult<Floats<'py>> {
    let options = spectrum_options(sqrt, tolerance);
    let values = data.run(py, Resources::default(), |source, context| {
        dendrank::proximity_spectrum(source, x, options, context)
    })?;
    Ok(values.into_pyarray(py))
}

fn best(views: Option<[View; 2]>) -> Option<[usize; 2]> {
    views.map(|[_, best]| best.axes)
}

#[pymethods]
impl Ordination {
    fn labels(&self) -> Option<&[String]> {
        self.0.objects.labels()
    }

    /// The eigenvalues, their shares, and whether each is repeated.
    fn axes<'py>(&self, py: Python<'py>) -> (Floats<'py>, Floats<'py>, Bound<'py, PyArray1<bool>>) {
        (
            PyArray1::from_slice(py, &self.0.eigenvalues),
            self.0.shares().into_pyarray(py),
            PyArray1::from_slice(py, &self.0.repeated),
        )
    }

    /// The trace, the lowest eigenvalue and whether it converged, and the correction's constant.
    fn summary(&self) -> (f64, Option<(f64, bool)>, Option<f64>) {
        let fit = &self.0;
        (
            fit.trace,
            fit.lowest.map(|lowest| (lowest.value, lowest.converged)),
            fit.correction.map(|(_, constant)| constant),
        )
    }

    fn correlations<'py>(&self, py: Python<'py>) -> Option<(&[String], Floats<'py>)> {
        self.1.as_ref().map(|rows| (&rows.labels[..], PyArray1::from_slice(py, &rows.values)))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8], variables: Option<(Vec<String>, Vec<f64>)>) -> PyResult<Self> {
        let variables = variables.map(|(labels, values)| AxisRows { labels, values });
        Ok(Self(dendrank::Ordination::from_bytes(bytes).or_raise()?, variables))
    }

    fn notes(&self) -> &[String] {
        &self.0.notes
    }

    #[allow(unsafe_code)]
    fn coordinates(this: Bound<'_, Self>) -> Bound<'_, PyArray2<f64>> {
        let fit = &this.get().0;
        let shape = (fit.objects.count(), fit.eigenvalues.len()).f();
        let view = ArrayView2::from_shape(shape, &fit.coordinates)
            .expect("each axis has a value for each object");
        // SAFETY: the array keeps `this` alive, and a frozen class never moves or changes its buffer.
        let array = unsafe { PyArray2::borrow_from_array(&view, this.clone().into_any()) };
        array.readwrite().make_nonwriteable();
        array
    }

    fn blocks<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray1<i64>>> {
        self.0.blocks().map(|(_, blocks)| indices(py, blocks))
    }

    fn contrast(&self, axis: usize) -> Option<[CladeParts; 2]> {
        self.0.contrast(axis).map(|sides| {
            [sides.positive, sides.negative].map(|Clade { size, span, name }| (size, span, name))
        })
    }

    fn distinct_points(&self, axes: [usize; 2]) -> usize {
        self.0.view(axes).points
    }

    fn best_axes(&self, py: Python<'_>) -> PyResult<Option<[usize; 2]>> {
        Resources::default()
            .run(py, self.0.objects.count(), |context| self.0.views(context))
            .map(best)
    }

    fn project<'py>(
        &self,
        py: Python<'py>,
        values: PyReadonlyArray1<'py, f64>,
    ) -> PyResult<Floats<'py>> {
        let values = values.as_slice()?;
        Ok(py.detach(|| self.0.project(values)).or_raise()?.into_pyarray(py))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
        let extras = AxisExtras { projected: None, variables: self.1.as_ref() };
        save(py, Report::Ordination(&self.0, extras), &self.0.notes, path)
    }
}

impl Spectrum {
    fn structure(&self) -> PyResult<&Structure> {
        self.0
            .structure
            .as_ref()
            .ok_or_else(|| PyValueError::new_err("only an ultrametric has classes"))
    }
}

#[pymethods]
impl Spectrum {
    fn labels(&self) -> Option<&[String]> {
        self.0.objects.labels()
    }

    /// The eigenvalues, the trace and the notes.
    fn summary<'py>(&self, py: Python<'py>) -> (Floats<'py>, f64, &[String]) {
        (PyArray1::from_slice(py, &self.0.eigenvalues), self.0.trace, &self.0.notes)
    }

    fn origins(&self) -> PyResult<Vec<EigenvalueParts<'_>>> {
        self.structure()?;
        Ok(self
            .0
            .origins
            .iter()
            .map(|origin| {
                (origin.value, origin.multiplicity, origin.kind.name(), origin.kind.classes())
            })
            .collect())
    }

    fn classes(&self) -> PyResult<Vec<(&[usize], f64)>> {
        Ok(self
            .structure()?
            .classes()
            .iter()
            .map(|class| (&class.members[..], class.height))
            .collect())
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    #[staticmethod]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        dendrank::Spectrum::from_bytes(bytes).or_raise().map(Self)
    }

    fn top_rung(&self) -> PyResult<usize> {
        Ok(self.structure()?.top_rung())
    }

    fn rung<'py>(&self, py: Python<'py>, rung: usize) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(indices(py, self.structure()?.rung(rung)))
    }

    fn sequence(&self) -> PyResult<Vec<(usize, f64, usize)>> {
        Ok(self
            .structure()?
            .sequence()
            .into_iter()
            .map(|term| (term.rung, term.value, term.multiplicity))
            .collect())
    }

    fn additive_tree(&self) -> PyResult<Tree> {
        self.structure()?.additive_tree().or_raise().map(Tree)
    }

    fn best_axes(&self, py: Python<'_>) -> PyResult<Option<[usize; 2]>> {
        Resources::default()
            .run(py, self.0.objects.count(), |context| self.0.views(context))
            .map(best)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
        save(py, Report::Spectrum(&self.0), &self.0.notes, path)
    }
}
