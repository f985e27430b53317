//! Exit codes, and the error that tells bad input from a fault.

use std::fmt::Display;
use std::process::ExitCode;

use sprouts_coordinator::StoreError;

/// A check failed, or something broke.
pub const FAILED: u8 = 1;
/// Bad usage or input.
pub const BAD_INPUT: u8 = 2;
/// Stopped before the answer, with the progress kept.
pub const STOPPED: u8 = 3;

/// A mistake in what the user gave us. Anywhere in an error's chain, it means exit code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// An error that exits with code 2.
pub fn bad_input(message: impl Display) -> anyhow::Error {
    BadInput(message.to_string()).into()
}

/// Prints an error and chooses its exit code.
pub fn report(error: &anyhow::Error) -> ExitCode {
    // A reader such as `head` has all that it wants.
    if error
        .downcast_ref::<std::io::Error>()
        .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    {
        return ExitCode::from(STOPPED);
    }
    eprintln!("error: {error:#}");
    let bad_input = error.chain().any(|cause| {
        cause.is::<BadInput>()
            || matches!(
                cause.downcast_ref(),
                Some(sprouts_engine::Error::Invalid(_))
            )
            || matches!(
                cause.downcast_ref(),
                Some(StoreError::Missing(_) | StoreError::Misused(_))
            )
    });
    ExitCode::from(if bad_input { BAD_INPUT } else { FAILED })
}
