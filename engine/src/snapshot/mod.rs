//! Carrying an unfinished run to another machine in one small file.

mod fitting;
mod item;
mod omitted;
mod selection;
mod text;

use std::collections::BTreeSet;
use std::io::Read;

use sprouts_files::Lines;
use sprouts_game::Rules;
use sprouts_proto::{Fetch, ImportRequest, Nothing, Question, SolveRequest, Spent, facts};
use sprouts_search::KEY_VERSION;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::query::Query;
use item::{Item, Said};
pub use omitted::Omitted;
use selection::Selection;

/// No line takes fewer bytes than this once compressed.
const LEAST_LINE_BYTES: u64 = 5;
const MOST_ITEMS: u64 = 10_000_000;
const LEVEL: i32 = 17;
const ITEMS_PER_CALL: usize = 4096;
const UNPACKING_BYTES: usize = 128 << 20;

/// The unfinished targets of a run, with its costliest facts and the top of its search.
///
/// All that it says is only claimed: it speeds a search up, and is proved again before anything that
/// rests on it is verified.
pub struct Snapshot {
    targets: Vec<Unfinished>,
    /// In one that was taken, those that are worth most come first.
    items: Vec<Item>,
}

struct Unfinished {
    rules: Rules,
    query: Query,
    spent: Spent,
}

impl Snapshot {
    /// Takes from an engine as much as might fit in a file of `max_bytes`. Its targets are those that
    /// are neither verified nor cancelled.
    pub fn take(engine: &Engine, max_bytes: u64, omitted: &Omitted) -> Result<Self> {
        let status = engine.client.get_status(Nothing {})?;
        let unfinished = status.targets.into_iter().filter_map(|target| {
            let is_wanted =
                target.state() != sprouts_proto::target::State::Verified && !target.cancelled;
            let question = target.question.filter(|_| is_wanted)?;
            Some(Unfinished {
                rules: Rules::from_code(question.rules)?,
                query: Query::stored(question),
                spent: Spent {
                    work: target.work,
                    cpu_micros: (target.cpu_seconds * 1e6) as u64,
                },
            })
        });
        let targets: Vec<_> = unfinished.collect();
        if targets.is_empty() {
            return Err(Error::Invalid(
                "no target is unfinished; `export` writes finished ones".into(),
            ));
        }
        let mut selection =
            Selection::new((max_bytes / LEAST_LINE_BYTES).clamp(2, MOST_ITEMS) as usize);
        for rules in targets
            .iter()
            .map(|target| target.rules.shared())
            .collect::<BTreeSet<_>>()
        {
            each_item(engine, rules, |item| {
                if !omitted.has(&item) {
                    selection.offer(item);
                }
            })?;
        }
        let items = selection.finish();
        Ok(Self { targets, items })
    }

    /// Its file, in at most `max_bytes`. It drops what is worth least until that fits.
    pub fn compress(&mut self, max_bytes: u64) -> Result<Vec<u8>> {
        let (kept, file) = fitting::fit(self.items.len(), max_bytes, |count| {
            let text = text::write(&self.targets, &self.items[..count]);
            pack(&text).map_err(|error| Error::Failed(error.to_string()))
        })?;
        self.items.truncate(kept);
        Ok(file)
    }

    /// Reads a file, compressed or not.
    pub fn read(file: impl Read) -> Result<Self> {
        let (targets, items) =
            text::read(Lines::new(file, UNPACKING_BYTES)).map_err(Error::Invalid)?;
        Ok(Self { targets, items })
    }

    /// Whether these are the first bytes of such a file.
    pub fn is_start_of_file(head: &[u8]) -> bool {
        head.get(8..).is_some_and(|rest| rest.starts_with(LABEL))
    }

    /// The questions that were unfinished.
    pub fn targets(&self) -> impl ExactSizeIterator<Item = (Rules, Query)> {
        (self.targets.iter()).map(|target| (target.rules, target.query.clone()))
    }

    /// How many facts and open couples it has.
    pub fn lines(&self) -> usize {
        self.items.len()
    }

    /// Gives an engine its facts, as claims from `source`. It adds no targets.
    pub fn restore(&self, engine: &Engine, source: &str) -> Result<()> {
        let alike = self.items.chunk_by(|a, b| a.rules == b.rules);
        for items in alike.flat_map(|items| items.chunks(ITEMS_PER_CALL)) {
            let mut request = ImportRequest {
                rules: items[0].rules.to_byte().into(),
                source: source.into(),
                key_version: KEY_VERSION,
                ..ImportRequest::default()
            };
            for item in items {
                item.pack_into([&mut request.facts, &mut request.denied, &mut request.open]);
            }
            if !engine.client.import(request)?.contradicted.is_empty() {
                return Err(Error::Failed(format!(
                    "{source} contradicts a stored value, so all unverified claims are set aside; `status` has the alarm"
                )));
            }
        }
        Ok(())
    }

    /// Gives an engine its targets, with what they have cost so far.
    pub fn submit(&self, engine: &Engine) -> Result<()> {
        let questions = self.targets.iter().map(|target| Question {
            spent: Some(target.spent),
            ..target.query.question.clone()
        });
        let request = SolveRequest {
            questions: questions.collect(),
            ..SolveRequest::default()
        };
        engine.client.solve(request).map(drop)
    }
}

/// What a skippable frame at the start says, so that the file can be known without unpacking it.
const LABEL: &[u8] = b"sprouts-progress";

fn pack(text: &str) -> std::io::Result<Vec<u8>> {
    let label = [
        &[0x50, 0x2a, 0x4d, 0x18],
        &(LABEL.len() as u32).to_le_bytes(),
        LABEL,
    ]
    .concat();
    let mut compressor = zstd::bulk::Compressor::new(LEVEL)?;
    compressor.include_checksum(true)?;
    Ok([label, compressor.compress(text.as_bytes())?].concat())
}

fn each_item(engine: &Engine, rules: Rules, mut take: impl FnMut(Item)) -> Result<()> {
    let mut cursor = Some(Vec::new());
    while let Some(from) = cursor {
        let page = engine.client.get_facts(Fetch {
            rules: rules.to_byte().into(),
            cursor: from,
            with_news: true,
            ..Fetch::default()
        })?;
        let of_facts =
            |packed, said| facts::unpack(packed).map(move |it| Item::of_fact(rules, it, said));
        of_facts(&page.facts, Said::Is).for_each(&mut take);
        for news in &page.news {
            let open = facts::unpack_estimates(&news.open).map(|it| Item::of_estimate(rules, it));
            let items = of_facts(&news.affirmed, Said::Is).chain(of_facts(&news.denied, Said::Not));
            items.chain(open).for_each(&mut take);
        }
        cursor = page.cursor;
    }
    Ok(())
}
