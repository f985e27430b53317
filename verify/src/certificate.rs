//! Opening a certificate of either format, and checking it.

use std::io::Read;

use sprouts_verify_core::error::{Error, Result, quoted};
use sprouts_verify_core::game::rules::Rules;
use sprouts_verify_core::require;

use crate::format1::{Pool, link, with_pool};
use crate::format2::Facts;
use crate::lines::Lines;
use crate::{Claim, Options};

/// What a valid certificate proves.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Certified {
    /// The text of its `rules` line, such as `sprouts normal`.
    pub rules: String,
    /// Its first claim.
    pub claim: Claim,
    /// All its claims.
    pub claims: Vec<Claim>,
    /// How many fragments it has. Format 2 has none.
    pub fragments: u64,
    /// How many facts it has.
    pub facts: u64,
    /// How many children the check made.
    pub children: u64,
}

/// Checks a certificate, compressed with zstd or plain.
pub fn check_certificate(input: impl Read, options: &Options) -> Result<Certified> {
    let certificate = Certificate::open(input, options)?;
    let (rules, mut claims) = (certificate.rules.clone(), certificate.claims.clone());
    if let Some(selection) = &options.selection {
        claims.retain(|claim| selection.takes(&rules, &rules, &claim.position));
    }
    let none = || Error::undecided("it has no claim about what was asked for");
    let claim = claims.first().ok_or_else(none)?.clone();
    let only = options.selection.as_ref().map(|_| &claims[..]);
    let ((), totals) = with_pool(options, false, |pool| {
        certificate.check("", only, pool, &mut |_, _| Ok(()))
    })?;
    Ok(Certified {
        rules,
        claim,
        claims,
        fragments: totals.fragments,
        facts: totals.facts,
        children: totals.children,
    })
}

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

/// A certificate that has been read as far as its claims, and not checked.
pub struct Certificate<'a> {
    pub rules: String,
    pub claims: Vec<Claim>,
    body: Body<'a>,
}

enum Body<'a> {
    Fragments(Lines<'a>),
    Facts(Box<Facts>),
}

/// Takes the land and the number of each `nimber` line.
pub type OnLemma<'a> = &'a mut dyn FnMut(&str, u32) -> Result;

impl<'a> Certificate<'a> {
    pub fn open(input: impl Read + 'a, options: &'a Options) -> Result<Self> {
        let mut lines = Lines::new(input, options)?;
        let Header { rules, claim } = Header::read(&mut lines)?;
        let (claims, body) = match claim {
            Some(claim) => (vec![claim], Body::Fragments(lines)),
            None => {
                let facts = Facts::read(&rules, &mut lines, options)?;
                (facts.claims(), Body::Facts(facts.into()))
            }
        };
        Ok(Self {
            rules,
            claims,
            body,
        })
    }

    /// Checks it all, or `only` as much as some of its claims need. It is valid if this passes and
    /// then the pool does. `name` is its name in a folder.
    pub fn check(
        self,
        name: &str,
        only: Option<&[Claim]>,
        pool: &mut Pool,
        on_lemma: OnLemma,
    ) -> Result {
        let options = pool.options;
        options.show(|bar| bar.set_message(self.rules.clone()));
        match self.body {
            Body::Fragments(mut lines) => link(
                &mut lines,
                &self.rules,
                &self.claims[0],
                name,
                pool,
                on_lemma,
            ),
            Body::Facts(facts) => {
                if !options.trusted.contains(name) {
                    let checked = facts.check(only, options)?;
                    pool.totals.facts += checked.facts;
                    pool.totals.children += checked.children;
                }
                facts.lemmas().try_for_each(|(land, k)| on_lemma(land, k))
            }
        }
    }
}
