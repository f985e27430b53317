//! What can go wrong.

use sprouts_coordinator::StoreError;
use sprouts_proto::dial::DialError;
use tonic::Code;

/// Why an engine could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request or a setting is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The database is locked, damaged, too new, or cannot be written.
    #[error("{0}")]
    Database(String),
    /// A remote coordinator cannot be reached, or cannot answer now. It may later.
    #[error("{0}")]
    Unavailable(String),
    /// A proof did not pass the checker.
    #[error("{0}")]
    Rejected(String),
    /// Something else broke.
    #[error("{0}")]
    Failed(String),
}

/// The result of asking an engine.
pub type Result<T> = std::result::Result<T, Error>;

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Missing(_) | StoreError::Misused(_) => Self::Invalid(error.to_string()),
            _ => Self::Database(error.to_string()),
        }
    }
}

impl Error {
    pub(crate) fn of_dial(error: DialError) -> Self {
        match error {
            DialError::Settings(why) => Self::Invalid(why),
            DialError::Unreachable(why) => Self::Unavailable(why),
        }
    }

    pub(crate) fn of_status(status: &tonic::Status, remote: bool) -> Self {
        let why = status.message().to_owned();
        match status.code() {
            Code::InvalidArgument => Self::Invalid(why),
            Code::Unavailable if !remote => Self::Database(why),
            Code::Unavailable | Code::Unknown | Code::Cancelled | Code::Internal => {
                Self::Unavailable(format!("the coordinator did not answer: {why}"))
            }
            _ => Self::Failed(why),
        }
    }
}
