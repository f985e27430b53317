//! A worker's solvers: one for each rule set, all of one epoch, and how far each has been warmed.

use std::collections::BTreeMap;

use sprouts_proto::{Fetch, Page, Tables};
use sprouts_search::{Config, Guide, Solver};

use crate::wire::rules_of;

/// Warming takes a page for each this many bytes of tables, and so fills about half of the room for facts.
const BYTES_PER_PAGE: usize = 1 << 20;

pub struct Solvers {
    pub stamp: u64,
    /// For all of them together.
    config: Config,
    entries: BTreeMap<u32, Entry>,
}

struct Entry {
    /// Or why this search cannot play by these rules.
    solver: Result<Solver, String>,
    /// The request for the next page of stored facts, until the last has come.
    fetch: Option<Fetch>,
    pages_wanted: u32,
}

impl Solvers {
    pub fn new(config: Config) -> Self {
        Self {
            stamp: 0,
            config,
            entries: BTreeMap::new(),
        }
    }

    /// Whether they already are as the coordinator wants them.
    pub fn are(&self, wanted: &Tables) -> bool {
        !wanted.flush && self.stamp == wanted.stamp && self.entries.keys().eq(&wanted.rule_sets)
    }

    /// Replaces all solvers by ones that know nothing.
    pub fn reset(&mut self, wanted: &Tables) {
        self.stamp = wanted.stamp;
        self.entries.clear();
        let memory = self.config.memory / wanted.rule_sets.len().max(1);
        for &code in &wanted.rule_sets {
            let config = Config {
                memory,
                ..self.config.clone()
            };
            let new = |rules| Solver::new(rules, config).map_err(|error| error.to_string());
            let entry = Entry {
                solver: rules_of(code).and_then(new),
                fetch: Some(Fetch {
                    stamp: self.stamp,
                    rules: code,
                    with_news: true,
                    ..Fetch::default()
                }),
                pages_wanted: (memory / BYTES_PER_PAGE).try_into().unwrap_or(u32::MAX),
            };
            self.entries.insert(code, entry);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Solver> {
        self.entries.values().flat_map(|entry| &entry.solver)
    }

    pub fn set_guide(&mut self, guide: Guide) {
        self.all()
            .for_each(|solver| solver.set_guide(guide.clone()));
        self.config.guide = guide;
    }

    pub fn get(&self, rules: u32) -> Result<Solver, String> {
        let entry = self.entries.get(&rules);
        let entry = entry.ok_or("the coordinator named no tables for these rules")?;
        entry.solver.clone()
    }

    /// The requests that are still unanswered.
    pub fn fetches(&self) -> impl Iterator<Item = Fetch> {
        self.entries
            .values()
            .filter_map(|entry| entry.fetch.clone())
    }

    /// Notes that a page has come. Returns the request for the next.
    pub fn turn_page(&mut self, page: Page) -> Option<Fetch> {
        let entry = self.entries.get_mut(&page.rules)?;
        let last = entry.fetch.take()?;
        let pages_so_far = last.pages_so_far + 1;
        let cursor = page.cursor.filter(|_| pages_so_far < entry.pages_wanted);
        entry.fetch = cursor.map(|cursor| Fetch {
            cursor,
            pages_so_far,
            ..last
        });
        entry.fetch.clone()
    }
}
