//! Why a check did not pass.

use std::fmt::{self, Display};

/// The result of any step of a check.
pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a check did not pass. Its text names the place and the reason.
#[derive(Debug, Clone)]
pub struct Error {
    is_rejection: bool,
    message: Box<str>,
}

impl Error {
    /// Whether the proof is at fault. Otherwise the checker reached no verdict: a file could not
    /// be read, the rules are unknown, a limit was passed or the caller stopped it.
    pub fn is_rejection(&self) -> bool {
        self.is_rejection
    }

    /// The proof is at fault.
    pub fn rejected(reason: impl Display) -> Self {
        Self::new(true, reason)
    }

    /// There is no verdict.
    pub fn undecided(reason: impl Display) -> Self {
        Self::new(false, reason)
    }

    /// Puts a file name or a line number in front of the reason.
    pub fn at(self, place: impl Display) -> Self {
        Self::new(self.is_rejection, format!("{place}: {self}"))
    }

    #[cold]
    fn new(is_rejection: bool, reason: impl Display) -> Self {
        Self {
            is_rejection,
            message: reason.to_string().replace(char::is_control, "?").into(),
        }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns a rejection with the formatted reason unless the condition holds.
#[macro_export]
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::error::Error::rejected(format_args!($($reason)+)));
        }
    };
}

/// Fails, with no verdict, when a count is past one of the checker's limits.
#[inline]
pub fn within(count: usize, limit: usize, what: &str) -> Result {
    let past = || Error::undecided(format!("past the checker's limit of {limit} {what}"));
    (count <= limit).then_some(()).ok_or_else(past)
}

/// Someone else's text in backticks, cut to a length that fits in a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
