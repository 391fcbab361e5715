//! JSON as Python's objects, with NumPy arrays for the lists of numbers.

use numpy::IntoPyArray;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::Value;

#[pyfunction]
pub fn parse<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    let value = py.detach(|| serde_json::from_str(json));
    convert(py, &value.map_err(|error| PyValueError::new_err(error.to_string()))?)
}

pub fn convert<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => py.None().into_bound_py_any(py),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => match number.as_i128() {
            Some(whole) => whole.into_bound_py_any(py),
            None => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) if items.iter().any(Value::is_number) => {
            match items.iter().map(Value::as_i64).collect::<Option<Vec<i64>>>() {
                Some(whole) => Ok(whole.into_pyarray(py).into_any()),
                None => {
                    let numbers = items.iter().map(|item| item.as_f64().unwrap_or(f64::NAN));
                    Ok(numbers.collect::<Vec<f64>>().into_pyarray(py).into_any())
                }
            }
        }
        Value::Array(items) => {
            let items: PyResult<Vec<_>> = items.iter().map(|item| convert(py, item)).collect();
            items?.into_bound_py_any(py)
        }
        Value::Object(fields) => {
            let object = PyDict::new(py);
            fields.iter().try_for_each(|(name, it)| object.set_item(name, convert(py, it)?))?;
            Ok(object.into_any())
        }
    }
}
