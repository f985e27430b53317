//! The first lines of a certificate of either format.

use sprouts_verify_core::error::{Error, Result, quoted};
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::require;

use crate::claim::Claim;
use crate::lines::Lines;

/// What a certificate's first lines say.
pub struct Header {
    /// The text of the `rules` line.
    pub rules: String,
    /// The claim of format 1. Format 2 has its claims among its facts.
    pub claim: Option<Claim>,
}

impl Header {
    pub fn read(lines: &mut Lines) -> Result<Self> {
        let version = words_after(lines, "sprouts-certificate").map_err(|error| {
            match error.is_rejection() {
                true => Error::undecided(error.at("this is not a certificate")),
                false => error,
            }
        })?;
        if version != "1" && version != "2" {
            return Err(Error::undecided(format_args!(
                "the certificate has format {}, and this checker reads formats 1 and 2",
                quoted(&version)
            )));
        }
        let rules = words_after(lines, "rules")?;
        Rules::parse(&rules)?;
        let claim = (version == "1").then(|| {
            let claim = words_after(lines, "claim")?;
            claim.parse().map_err(|error| lines.locate(error))
        });
        Ok(Self {
            rules,
            claim: claim.transpose()?,
        })
    }
}

/// The words after `keyword`, with which the next line must start.
fn words_after(lines: &mut Lines, keyword: &str) -> Result<String> {
    lines.advance_to_text()?;
    let mut words = lines.text().split_ascii_whitespace();
    require!(
        words.next() == Some(keyword),
        "line {}: expected `{keyword}`",
        lines.number
    );
    Ok(words.collect::<Vec<_>>().join(" "))
}
