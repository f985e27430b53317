//! Checking certificates and exported folders.

use std::fs::File;
use std::path::PathBuf;

use pyo3::exceptions::PyException;
use pyo3::{create_exception, prelude::*};
use sprouts_verify::{Claim, Error, Options, check_certificate, check_folder};

use crate::waiting::{Stop, wait_for};

create_exception!(
    sprouts,
    ProofError,
    PyException,
    "The checker found a proof wrong."
);
create_exception!(
    sprouts,
    Undecided,
    PyException,
    "No verdict or value was reached."
);

pub fn options(stop: Stop, threads: usize) -> Options {
    Options::default()
        .threads(threads)
        .stop_when(move || stop.is_due())
}

pub fn exception(error: Error) -> PyErr {
    match error.is_rejection() {
        true => ProofError::new_err(error.to_string()),
        false => Undecided::new_err(error.to_string()),
    }
}

/// The rules, the position, and that its value is, or is not, a number.
type Proved = (String, String, bool, u32);

/// What a file or a folder proves.
#[pyfunction]
pub fn check(py: Python<'_>, path: PathBuf, threads: usize) -> PyResult<Vec<Proved>> {
    wait_for(py, None, move |stop| {
        let options = options(stop, threads);
        let proved = |rules: String, claim: Claim| (rules, claim.position, claim.is, claim.value);
        if path.is_dir() {
            let report = check_folder(&path, &options).map_err(exception)?;
            let rows = report.rows.iter().zip(report.claims);
            return rows
                .map(|(row, claim)| Ok(proved(row.rules_line().map_err(exception)?, claim)))
                .collect();
        }
        let certified = check_certificate(File::open(path)?, &options).map_err(exception)?;
        let claims = certified.claims.into_iter();
        Ok(claims
            .map(|claim| proved(certified.rules.clone(), claim))
            .collect())
    })
}
