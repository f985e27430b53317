//! Opening a database that an earlier release wrote.

use sprouts_game::{Nimber, Position, Rules};
use sprouts_proto::facts::{self, EstimateRef, FactRef};
use sprouts_proto::{Couple, Fragment, News, Outcome};
use sprouts_search::{Fact, KEY_VERSION, Task, fact_of};
use sprouts_store::{Error, Result, Store};

use crate::basics::{OURSELVES, rules_of};
use crate::fleet::Sources;
use crate::ledger::Testimony;
use crate::proofs::Proofs;

/// The cost that is given to a fact whose cost was not kept.
const UNKNOWN_COST: u8 = 12;

/// Brings a database up to date. A new one gets `stamp`, and so does one whose claims are dropped.
pub fn migrate(
    store: &mut Store,
    sources: &Sources,
    proofs: &mut Proofs,
    stamp: u64,
) -> Result<()> {
    match store.meta.key_version {
        _ if store.meta.stamp == 0 => {
            (store.meta.key_version, store.meta.stamp) = (KEY_VERSION, stamp);
            Ok(())
        }
        KEY_VERSION => journal_nodes(store),
        found if found > KEY_VERSION => Err(Error::Newer {
            what: "key format",
            found,
            known: KEY_VERSION,
        }),
        _ => rekey(store, sources, proofs, stamp),
    }
}

/// A row at the top of a proof, as the first release wrote it.
#[derive(Clone, PartialEq, prost::Message)]
struct Node {
    #[prost(message, optional, tag = "1")]
    couple: Option<Couple>,
    #[prost(enumeration = "Outcome", tag = "2")]
    outcome: i32,
    #[prost(uint64, tag = "3")]
    work: u64,
}

/// Moves the won and the open couples of such rows into the journal. The lost ones are facts already.
fn journal_nodes(store: &mut Store) -> Result<()> {
    for (rules, task, node) in store.take_nodes::<Node>()? {
        let Some((rules, (key, heap))) = Rules::from_byte(rules).zip(Task(task).fact_key()) else {
            continue;
        };
        let mut testimony = Testimony::new(OURSELVES, None, rules);
        match (node.outcome(), node.couple) {
            (Outcome::Win, _) => unproved(&key, heap).pack_into(&mut testimony.claims.denied),
            (Outcome::Unknown, Some(couple)) => {
                let estimate = EstimateRef {
                    key: &key,
                    heap: heap.0,
                    numbers: [couple.proof, couple.disproof],
                    work: node.work,
                    added: 0,
                };
                estimate.pack_into(&mut testimony.claims.open);
            }
            _ => {}
        }
        testimony.close(store);
    }
    store.commit()
}

/// Verified fragments are text, so they and their certificates stay good. Their facts come
/// back as claims under the new keys. Everything else that has a key goes. The version is
/// written last, so a migration that is cut short starts again.
fn rekey(store: &mut Store, sources: &Sources, proofs: &mut Proofs, stamp: u64) -> Result<()> {
    tracing::warn!("the database has an older key format; keying its verified facts anew");
    store.take_nodes::<Node>()?;
    store.raise_epoch(stamp);
    store.clear_old_journals();
    store.meta.auditing = None;
    store.clear_proved()?;
    let records = proofs
        .graph
        .records()
        .map(|(id, record)| (id, rules_of(record.rules)));
    let (verified, rest): (Vec<_>, Vec<_>) =
        records.partition(|&(id, _)| proofs.graph.is_verified(id));
    proofs.revoke(store, rest.into_iter().map(|(id, _)| id).collect())?;
    for (id, rules) in verified
        .into_iter()
        .filter_map(|(id, rules)| Some((id, rules?)))
    {
        let mut body: Fragment = store.body(id)?;
        let text = zstd::decode_all(&body.text[..])
            .map_err(|error| Error::Damaged(format!("fragment {id}: {error}")))?;
        let text = String::from_utf8_lossy(&text);
        let found: Vec<_> = text
            .lines()
            .filter_map(|line| nimber_line(rules, line))
            .collect();
        let news = News {
            affirmed: facts::pack(found.iter().map(|it| unproved(&it.key, it.nimber))).into(),
            ..News::default()
        };
        Testimony::new(OURSELVES, None, rules).take_news((store, sources), &news, 0)?;
        // A ladder reads this list. It is not checked again, though export checks the text.
        (body.proves, body.assumes) = (news.affirmed, Default::default());
        store.put_body(id, &body);
        proofs.pass(store, id, OURSELVES);
        store.commit()?;
    }
    store.meta.key_version = KEY_VERSION;
    store.commit()
}

fn unproved(key: &[u8], nimber: Nimber) -> FactRef<'_> {
    FactRef {
        key,
        nimber: nimber.0,
        cost: UNKNOWN_COST,
        proved: false,
    }
}

fn nimber_line(rules: Rules, line: &str) -> Option<Fact> {
    let (land, nimber) = line.strip_prefix("nimber ")?.split_once(' ')?;
    fact_of(
        rules,
        &Position::parse_abstract(land, rules).ok()?,
        Nimber(nimber.trim().parse().ok()?),
    )
}
