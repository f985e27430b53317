//! Claims: comparing each with what is stored, storing it, and recording who made it.
//!
//! A costly nimber gets a row, where it can be looked up. Everything goes into the journal as it
//! came, in blocks, which costs little. That serves an audit, and gives a new worker the cheap facts
//! and open couples without which it would search much of a finished proof again.

use sprouts_game::Rules;
use sprouts_proto::facts::{self, FactRef};
use sprouts_proto::{Claims, Fetch, Message, News, Page};
use sprouts_search::key_text;
use sprouts_store::{FactRow, Result, Standing, Store};

use crate::basics::{Incident, SessionId, SourceId, code_of};
use crate::fleet::Sources;

const PAGE_ROWS: usize = 4096;
const PAGE_NEWS_BYTES: usize = 96 << 10;
/// What a claim takes in the journal, roughly.
const CLAIM_BYTES: usize = 20;

/// What one source says at one time.
pub struct Testimony {
    pub session: Option<SessionId>,
    pub rules: Rules,
    pub claims: Claims,
    pub incidents: Vec<Incident>,
}

impl Testimony {
    pub fn new(source: SourceId, session: Option<SessionId>, rules: Rules) -> Self {
        let claims = Claims {
            source,
            rules: code_of(rules),
            ..Claims::default()
        };
        Self {
            session,
            rules,
            claims,
            incidents: Vec::new(),
        }
    }

    pub fn source(&self) -> SourceId {
        self.claims.source
    }

    /// Notes a conflict. `says` ends a sentence that begins with the source's name.
    pub fn dispute(&mut self, says: String) {
        self.incidents.push(Incident::Dispute(self.source(), says));
    }

    /// Takes news, and gives rows to the nimbers that cost at least `rows_from`. Returns how many of
    /// those are new, and the places of those that contradict a row.
    pub fn take_news(
        &mut self,
        (store, sources): (&mut Store, &Sources),
        news: &News,
        rows_from: u8,
    ) -> Result<(u64, Vec<u32>)> {
        let (mut added, mut contradicted) = (0, Vec::new());
        let costly = (0..).zip(facts::unpack(&news.affirmed));
        for (place, fact) in costly.filter(|(_, fact)| fact.cost >= rows_from) {
            match store.fact(self.rules.to_byte(), fact.key)? {
                Some(row) if row.nimber == fact.nimber => {}
                Some(row) => {
                    contradicted.push(place);
                    self.contradict(sources, fact, row);
                }
                None => {
                    added += 1;
                    let row = FactRow {
                        nimber: fact.nimber,
                        cost: fact.cost,
                        standing: Standing::Claimed(self.source()),
                    };
                    store.add_fact(self.rules.to_byte(), fact.key, row);
                }
            }
        }
        self.claims.affirmed.extend_from_slice(&news.affirmed);
        self.claims.denied.extend_from_slice(&news.denied);
        self.claims.open.extend_from_slice(&news.open);
        Ok((added, contradicted))
    }

    /// Disputes a row with a fact.
    pub fn contradict(&mut self, sources: &Sources, fact: FactRef, stored: FactRow) {
        let other = match stored.standing {
            Standing::Claimed(source) => sources.name_of(source),
            Standing::Proved(_) => "a stored proof",
        };
        let (land, said, held) = (land_text(self.rules, fact.key), fact.nimber, stored.nimber);
        self.dispute(format!(
            "says that {land} is {said}, and {other} that it is {held}"
        ));
    }

    /// Takes the one fact that a worker holds against something that it was told.
    pub fn take_conflict(&mut self, held: &News) {
        let lists = [
            ("says", &held.affirmed, &mut self.claims.affirmed),
            ("denies", &held.denied, &mut self.claims.denied),
        ];
        let said = lists.into_iter().find_map(|(verb, packed, list)| {
            let fact = facts::unpack(packed).next()?;
            fact.pack_into(list);
            let land = land_text(self.rules, fact.key);
            Some(format!(
                "{verb} that {land} is {}, against what it was told",
                fact.nimber
            ))
        });
        said.into_iter().for_each(|said| self.dispute(said));
    }

    /// Writes what was claimed into the journal, and returns what must be acted on.
    pub fn close(mut self, store: &mut Store) -> Vec<Incident> {
        if self.claims.assertions().next().is_some() || !self.claims.open.is_empty() {
            self.claims.after_gap = store.meta.journal_has_gap;
            store.meta.journalled += weight(&self.claims);
            store.journal(&self.claims);
        }
        self.incidents
    }
}

/// A worker's news as it may be passed on: only the coordinator says what is proved or promised.
pub fn vetted(news: News) -> News {
    let claimed = |fact| FactRef {
        proved: false,
        ..fact
    };
    let is_clean = facts::unpack(&news.affirmed).all(|fact| !fact.proved);
    News {
        affirmed: match is_clean {
            true => news.affirmed,
            false => facts::pack(facts::unpack(&news.affirmed).map(claimed)).into(),
        },
        promised: Default::default(),
        ..news
    }
}

/// The claims and estimates of a journal entry, as news.
pub fn news_of(claims: Claims) -> News {
    News {
        rules: claims.rules,
        affirmed: claims.affirmed.into(),
        denied: claims.denied.into(),
        open: claims.open.into(),
        ..News::default()
    }
}

fn weight(claims: &Claims) -> u64 {
    claims.encoded_len().div_ceil(CLAIM_BYTES) as u64
}

/// Drops the oldest entries of a journal that is past its limit.
pub fn trim_journal(store: &mut Store, limit: u64) -> Result<()> {
    if store.meta.journalled <= limit {
        return Ok(());
    }
    let epoch = store.meta.epoch;
    while let Some((serial, mut claims)) =
        store.journal_after::<Claims>(epoch, store.meta.journal_after)?
    {
        let is_kept = store.meta.journalled <= limit;
        claims.after_gap = true;
        store.set_journal_entry(serial, Some(&claims).filter(|_| is_kept));
        if is_kept {
            return Ok(());
        }
        store.meta.journalled = store.meta.journalled.saturating_sub(weight(&claims));
        store.meta.journal_after = serial;
    }
    (store.meta.journalled, store.meta.journal_has_gap) = (0, true);
    Ok(())
}

/// Where a reader of pages has got to.
#[derive(Clone, PartialEq, prost::Message)]
struct Cursor {
    /// Absent once all rows are read.
    #[prost(bytes = "vec", optional, tag = "1")]
    rows: Option<Vec<u8>>,
    /// The journal is read downward from here.
    #[prost(uint64, tag = "2")]
    serial: u64,
}

/// A page of rows, costliest first, and if it is asked for, of the journal, newest first.
/// A fact counts as proved if its fragment `is_settled`.
pub fn page(store: &mut Store, fetch: &Fetch, is_settled: impl Fn(u64) -> bool) -> Result<Page> {
    let mut cursor = match fetch.cursor.is_empty() {
        true => Cursor {
            rows: Some(Vec::new()),
            serial: if fetch.with_news {
                store.meta.serial
            } else {
                0
            },
        },
        false => Cursor::decode(&fetch.cursor[..]).unwrap_or_default(),
    };
    let mut packed = Vec::new();
    if let Some(from) = cursor.rows.take() {
        cursor.rows = store.page(fetch.rules as u8, &from, PAGE_ROWS, &mut |key, row| {
            let fact = FactRef {
                key,
                nimber: row.nimber,
                cost: row.cost,
                proved: matches!(row.standing, Standing::Proved(id) if is_settled(id)),
            };
            fact.pack_into(&mut packed);
        })?;
    }
    let (mut news, mut bytes) = (Vec::new(), 0);
    while cursor.serial > store.meta.journal_after && bytes < PAGE_NEWS_BYTES {
        let claims = store.journal_entry::<Claims>(cursor.serial)?;
        cursor.serial -= 1;
        bytes += claims.as_ref().map_or(CLAIM_BYTES, Claims::encoded_len);
        news.extend(claims.filter(|it| it.rules == fetch.rules).map(news_of));
    }
    let has_more = cursor.rows.is_some() || cursor.serial > store.meta.journal_after;
    Ok(Page {
        stamp: store.meta.stamp,
        rules: fetch.rules,
        facts: packed.into(),
        news,
        cursor: has_more.then(|| cursor.encode_to_vec()),
        enough: false,
    })
}

pub fn land_text(rules: Rules, key: &[u8]) -> String {
    key_text(rules, key).unwrap_or_else(|_| "an unreadable position".into())
}
