//! Shared secrets, and the files that hold a user's own.

use std::fmt;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use subtle::ConstantTimeEq;

/// A bearer token. It never shows in logs or errors.
#[derive(Clone)]
pub struct Token(String);

/// What a token allows.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// Taking leases and reporting.
    Worker,
    /// All the rest.
    Operator,
}

/// Why a token cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadToken(String);

/// Where a user's default database and own tokens are kept.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("sprouts"))
}

impl Role {
    /// The file of this user's own token.
    pub fn own_file(self) -> Option<PathBuf> {
        Some(data_folder()?.join(format!("{self}.token")))
    }

    fn variable(self) -> &'static str {
        match self {
            Self::Worker => "SPROUTS_WORKER_TOKEN",
            Self::Operator => "SPROUTS_OPERATOR_TOKEN",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Worker => "worker",
            Self::Operator => "operator",
        })
    }
}

impl Token {
    /// A token from text, without the spaces or byte-order mark around it.
    pub fn new(text: &str) -> Result<Self, BadToken> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if text.is_empty() || text.len() > 1024 || !text.bytes().all(|b| b.is_ascii_graphic()) {
            let rule = "a token must be 1 to 1,024 printable ASCII characters, with no spaces";
            return Err(BadToken(rule.into()));
        }
        Ok(Self(text.into()))
    }

    /// The token in `file` if one is named, or else in the role's environment variable.
    pub fn given(role: Role, file: Option<&Path>) -> Result<Option<Self>, BadToken> {
        let variable = role.variable();
        match (file, std::env::var(variable)) {
            (Some(file), _) => Self::read(file).map(Some),
            (None, Ok(text)) => Self::new(&text)
                .map(Some)
                .map_err(|why| unusable(variable, why)),
            (None, Err(_)) => Ok(None),
        }
    }

    /// This user's own token, if a coordinator has made one.
    pub fn own(role: Role) -> Result<Option<Self>, BadToken> {
        let file = role.own_file().filter(|file| file.exists());
        file.as_deref().map(Self::read).transpose()
    }

    /// This user's own token, which is made if there is none. Nobody else may be able to read it.
    pub fn make_own(role: Role) -> Result<Self, BadToken> {
        let no_place = |why: &dyn fmt::Display| {
            BadToken(format!(
                "cannot keep the {role} token: {why}; give one with --{role}-token-file"
            ))
        };
        let file = role
            .own_file()
            .ok_or_else(|| no_place(&"there is no home folder"))?;
        let failed = |error| no_place(&format!("{}: {error}", file.display()));
        // Of two coordinators that start together, one makes the file and both read it.
        if let Err(error) = create(&file)
            && !file.exists()
        {
            return Err(failed(error));
        }
        if fs::metadata(&file).map_err(failed)?.permissions().mode() & 0o077 != 0 {
            let why = "other users have access to it; delete it, and a new one is made";
            return Err(unusable(file.display(), why));
        }
        Self::read(&file)
    }

    fn read(file: &Path) -> Result<Self, BadToken> {
        let bytes = fs::read(file).map_err(|why| unusable(file.display(), why))?;
        Self::new(&String::from_utf8_lossy(&bytes)).map_err(|why| unusable(file.display(), why))
    }

    /// Whether `offered` is this token, in time that does not depend on where they differ.
    pub fn matches(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    /// Whether two tokens are the same.
    pub fn same_as(&self, other: &Self) -> bool {
        self.matches(&other.0)
    }

    pub(crate) fn header(&self) -> String {
        format!("Bearer {}", self.0)
    }
}

/// Writes a random token to a new file that only its owner can read.
fn create(file: &Path) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let mut secret = [0; 16];
    getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{:032x}", u128::from_le_bytes(secret))?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(file)?;
    Ok(())
}

fn unusable(place: impl fmt::Display, why: impl fmt::Display) -> BadToken {
    BadToken(format!("cannot use the token in {place}: {why}"))
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
