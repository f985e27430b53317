//! Between the search's news and the protocol's.

use sprouts_game::{Nimber, Rules};
use sprouts_proto as proto;
use sprouts_proto::facts::{self, EstimateRef, FactRef};
use sprouts_search::{Census, Conflict, Estimate, Fact, News, Numbers, Solver};

pub fn rules_of(code: u32) -> Result<Rules, String> {
    let rules = u8::try_from(code).ok().and_then(Rules::from_byte);
    rules.ok_or_else(|| format!("this worker does not know rule set {code}"))
}

pub fn pack_facts(facts: &[Fact], packed: &mut Vec<u8>) {
    for fact in facts {
        let fact = FactRef {
            key: &fact.key,
            nimber: fact.nimber.0,
            cost: fact.cost,
            proved: false,
        };
        fact.pack_into(packed);
    }
}

/// News that is being gathered for a report.
#[derive(Default)]
pub struct Packed {
    affirmed: Vec<u8>,
    denied: Vec<u8>,
    open: Vec<u8>,
}

impl Packed {
    pub fn add(&mut self, news: &News) {
        pack_facts(&news.affirmed, &mut self.affirmed);
        pack_facts(&news.denied, &mut self.denied);
        for estimate in &news.open {
            let estimate = EstimateRef {
                key: &estimate.key,
                heap: estimate.heap.0,
                numbers: [estimate.numbers.proof, estimate.numbers.disproof],
                work: estimate.work,
                added: estimate.added,
            };
            estimate.pack_into(&mut self.open);
        }
    }

    pub fn bytes(&self) -> usize {
        self.affirmed.len() + self.denied.len() + self.open.len()
    }

    pub fn finish(self, rules: u32) -> proto::News {
        proto::News {
            rules,
            affirmed: self.affirmed.into(),
            denied: self.denied.into(),
            open: self.open.into(),
            ..proto::News::default()
        }
    }
}

/// Tells a solver some news. `Err` holds the first thing that it knows against that. The work in
/// estimates that are not `live` may have been counted already.
pub fn learn(solver: &Solver, news: &proto::News, live: bool) -> Result<(), Box<proto::News>> {
    learn_facts(&news.affirmed, news.rules, |fact| solver.learn(fact))?;
    learn_facts(&news.promised, news.rules, |fact| solver.promise(fact))?;
    learn_facts(&news.denied, news.rules, |fact| solver.exclude(fact))?;
    for told in facts::unpack_estimates(&news.open) {
        let [proof, disproof] = told.numbers;
        solver.estimate(&Estimate {
            key: told.key.into(),
            heap: Nimber(told.heap),
            numbers: Numbers { proof, disproof },
            work: told.work,
            added: if live { told.added } else { 0 },
        });
    }
    Ok(())
}

fn learn_facts(
    packed: &[u8],
    rules: u32,
    learn: impl Fn(&Fact) -> Result<(), Conflict>,
) -> Result<(), Box<proto::News>> {
    let mut fact = Fact {
        key: Vec::new(),
        nimber: Nimber(0),
        cost: 0,
        proved: false,
    };
    for told in facts::unpack(packed) {
        told.key.clone_into(&mut fact.key);
        (fact.nimber, fact.cost, fact.proved) = (Nimber(told.nimber), told.cost, told.proved);
        if let Err(Conflict { held }) = learn(&fact) {
            let mut against = Packed::default();
            fact.nimber = held.unwrap_or(fact.nimber);
            let list = match held {
                Some(_) => &mut against.affirmed,
                None => &mut against.denied,
            };
            pack_facts(&[fact], list);
            return Err(against.finish(rules).into());
        }
    }
    Ok(())
}

/// Where the threads of the other workers are.
pub fn others_in(census: &proto::Census) -> Census {
    let mut others: Census = facts::unpack_census(&census.everyone).collect();
    for (name, own) in facts::unpack_census(&census.own) {
        (others.entry(name)).and_modify(|count| *count = count.saturating_sub(own));
    }
    others.retain(|_, count| *count > 0);
    others
}
