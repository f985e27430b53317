//! Who makes claims, and who is blocked.

use std::collections::BTreeMap;

use sprouts_store::{Result, SourceRecord, Store};

use crate::basics::SourceId;

pub const MAX_NAME: usize = 100;

pub struct Sources(BTreeMap<SourceId, SourceRecord>);

impl Sources {
    pub fn load(store: &mut Store) -> Result<Self> {
        Ok(Self(store.sources()?.into_iter().collect()))
    }

    pub fn find(&self, name: &str) -> Option<SourceId> {
        let found = self.0.iter().find(|(_, source)| source.name == name);
        found.map(|(&id, _)| id)
    }

    /// The source of this name, which is made if it is new.
    pub fn named(&mut self, store: &mut Store, name: &str) -> SourceId {
        self.find(name).unwrap_or_else(|| {
            // Small numbers keep each stored claim small.
            let id = self.0.len() as u64 + 1;
            let source = SourceRecord {
                name: name.into(),
                blocked: None,
            };
            store.put_source(id, &source);
            self.0.insert(id, source);
            id
        })
    }

    pub fn name_of(&self, id: SourceId) -> &str {
        self.0
            .get(&id)
            .map_or("the coordinator", |source| &source.name)
    }

    pub fn why_blocked(&self, id: SourceId) -> Option<&str> {
        self.0.get(&id)?.blocked.as_deref()
    }

    pub fn blocked_names(&self) -> Vec<String> {
        let blocked = self.0.values().filter(|source| source.blocked.is_some());
        blocked.map(|source| source.name.clone()).collect()
    }

    pub fn set_blocked(&mut self, store: &mut Store, id: SourceId, why: Option<String>) {
        if let Some(source) = self.0.get_mut(&id) {
            source.blocked = why;
            store.put_source(id, source);
        }
    }
}
