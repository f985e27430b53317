//! Joining the scheduler's graphs to search leases and to the stored top of each proof.

use sprouts_game::Rules;
use sprouts_proto as proto;
use sprouts_proto::expansion::Kind;
use sprouts_proto::facts::{self, FactRef};
use sprouts_proto::{Couple, Down, Finding, Report, job};
use sprouts_scheduler::{
    BadExpansion, Change, Choice, Demand, Graph, LeaseId, Node, NodeId, Numbers, Outcome, Shape,
    SlotId, by_turn,
};
use sprouts_search::Task;

use super::leases::{Offer, Purpose};
use super::reports::Speaker;
use super::{Machine, OURSELVES, Result};

/// A task that this many leases in a row have failed on is split at once.
const SPLIT_AFTER_FAILURES: u32 = 2;

impl Machine {
    pub(super) fn graph(&mut self, rules: Rules) -> &mut Graph {
        self.graphs.entry(rules).or_default()
    }

    /// Search work for a slot, from the first target in turn that has any.
    pub(super) fn offer_search(&mut self, slot: SlotId, lease: LeaseId) -> Result<Option<Offer>> {
        let roots: Vec<_> = self
            .active
            .iter()
            .filter_map(|&id| Some((id, self.targets[&id].root()?)))
            .collect();
        let work: Vec<_> = roots
            .iter()
            .map(|(id, _)| self.targets[id].record.work)
            .collect();
        let demand = Demand {
            slot,
            free_slots: self.idle.len() + 1,
            small_effort: self.least_lease() as f32 / 2.0,
        };
        for (turn, index) in by_turn(&work, self.config.tuning.patience)
            .into_iter()
            .enumerate()
        {
            let (target, root) = roots[index];
            if turn == 0
                && let Some(offer) = self.offer_rung(target)?
            {
                return Ok(Some(offer));
            }
            let rules = self.targets[&target].rules;
            let choice = self.graph(rules).choose(root, demand);
            let splitting = turn == 0
                && self.ask_for_split(
                    rules,
                    root,
                    choice.as_ref().map_or(0.0, |choice| choice.need),
                );
            let Some(choice) = choice else { continue };
            // A slot that is only filling in comes back soon for the better work.
            let work = if splitting || turn > 0 {
                self.least_lease()
            } else {
                self.budget(rules, root, &choice, work[0])
                    .min(self.work_before_rungs(target).max(self.least_lease()))
            };
            let kind = job::Kind::Search(self.search_job(rules, &choice, work));
            choice
                .leaves
                .iter()
                .for_each(|&leaf| self.graph(rules).lease(leaf, lease));
            return Ok(Some(Offer {
                target,
                rules,
                purpose: Purpose::Search(choice.leaves),
                kind,
            }));
        }
        Ok(None)
    }

    fn ask_for_split(&mut self, rules: Rules, root: NodeId, need: f32) -> bool {
        let lease = self.graph(rules).choose_split(root, need);
        let holder = lease.and_then(|id| Some((id, self.leases.get(&id)?.slot.worker)));
        holder
            .inspect(|&(id, worker)| self.send(worker, Down::Split(id.0)))
            .is_some()
    }

    /// A lease grows with what has been spent, so that a wrong choice wastes a bounded share.
    fn budget(&self, rules: Rules, root: NodeId, choice: &Choice, first_targets_work: u64) -> u64 {
        let (tuning, graph, slots) = (&self.config.tuning, &self.graphs[&rules], self.slots as u64);
        if slots == 1 && choice.leaves == [root] {
            return tuning
                .patience
                .saturating_sub(first_targets_work)
                .max(tuning.most_work);
        }
        let earned = (graph[choice.leaves[0]].work / 2).max(graph[root].work / (4 * slots));
        earned.max(self.least_lease()).min(tuning.most_work)
    }

    /// Leases lengthen as the fleet grows, to keep their rate within what one thread can serve.
    fn least_lease(&self) -> u64 {
        let tuning = &self.config.tuning;
        (tuning.least_work * (self.slots as u64 / 4).max(1)).min(tuning.most_work)
    }

    fn search_job(&self, rules: Rules, choice: &Choice, work: u64) -> proto::Search {
        let graph = &self.graphs[&rules];
        let split = graph[choice.leaves[0]].failures >= SPLIT_AFTER_FAILURES;
        proto::Search {
            couples: choice
                .leaves
                .iter()
                .map(|&leaf| couple_of(&graph[leaf]))
                .collect(),
            work: if split { 1 } else { work },
            least_work: self.config.tuning.least_work,
            disproof_limit: choice.disproof_limit,
            split,
        }
    }

    /// Frees a lease's leaves. Returns the most failures that one of them has had.
    pub(super) fn release_nodes(
        &mut self,
        rules: Rules,
        nodes: &[NodeId],
        lease: LeaseId,
        failed: bool,
    ) -> u32 {
        let graph = self.graph(rules);
        let held: Vec<_> = nodes
            .iter()
            .filter(|&&id| graph.get(id).is_some_and(|node| node.lease == Some(lease)))
            .collect();
        held.into_iter()
            .map(|&id| graph.release(id, failed))
            .max()
            .unwrap_or(0)
    }

    /// Keeps the numbers of a long lease up to date.
    pub(super) fn show_progress(&mut self, id: LeaseId, report: &Report) {
        let lease = &self.leases[&id];
        if let (Purpose::Search(nodes), Some(graph)) =
            (&lease.purpose, self.graphs.get_mut(&lease.rules))
            && let [node] = nodes[..]
            && graph.get(node).is_some()
        {
            graph.estimate(node, Numbers::new(report.proof, report.disproof));
        }
    }

    pub(super) fn take_findings(
        &mut self,
        speaker: &mut Speaker,
        findings: Vec<Finding>,
    ) -> Result<()> {
        for finding in findings {
            let Some(couple) = &finding.couple else {
                continue;
            };
            let graph = self.graph(speaker.rules);
            let node = graph.find(&couple.task);
            node.inspect(|&node| graph.charge(node, finding.work, speaker.slot));
            match (outcome_of(&finding), node) {
                (Some(outcome), _) => {
                    let work = node.map_or(finding.work, |node| graph[node].work);
                    self.take_verdict(speaker, &couple.task, outcome, work)?;
                }
                (None, Some(node)) => self.take_estimate(speaker, node, finding),
                (None, None) => {}
            }
        }
        Ok(())
    }

    fn take_estimate(&mut self, speaker: &Speaker, id: NodeId, mut finding: Finding) {
        let rules = speaker.rules;
        let mut parts = finding
            .expansion
            .iter()
            .flat_map(|expansion| &expansion.parts);
        let readable = speaker.source() == OURSELVES
            || parts.all(|part| Task(part.task.clone()).describe(rules).is_ok());
        let graph = self.graph(rules);
        if graph[id].shape != Shape::Leaf || graph[id].lease.is_some() {
            return;
        }
        finding.work = graph[id].work;
        let key = graph[id].key.clone();
        if readable && grow(graph, rules, id, &finding).is_ok() {
            self.store.put_node(rules.to_byte(), &key, &finding);
        } else {
            self.convict(
                speaker.source(),
                "it split a task into parts that cannot be its parts",
            );
        }
    }

    /// Records that a task is won or lost, unless that contradicts what is known.
    fn take_verdict(
        &mut self,
        speaker: &mut Speaker,
        task: &[u8],
        outcome: Outcome,
        work: u64,
    ) -> Result<()> {
        let rules = speaker.rules;
        let known = self.known_outcome(rules, task)?;
        if known != Some(outcome) {
            let said = if outcome == Outcome::Won {
                &mut speaker.claims.won
            } else {
                &mut speaker.claims.lost
            };
            said.push(task.to_vec());
        }
        if known.is_some_and(|known| known != outcome) {
            let (position, heap) = Task(task.to_vec()).describe(rules).unwrap_or_default();
            self.dispute(
                speaker,
                &format!(
                    "contradicts the known outcome of {position} with a heap of {}",
                    heap.0
                ),
            );
            return Ok(());
        }
        if known.is_none() {
            let finding = Finding {
                outcome: outcome_on_the_wire(Some(outcome)).into(),
                ..Finding::default()
            };
            self.store.put_node(rules.to_byte(), task, &finding);
            if let Some((key, heap)) = Task(task.to_vec())
                .fact_key()
                .filter(|_| outcome == Outcome::Lost)
            {
                let cost = (work.max(1).ilog2() as u8).max(self.config.tuning.store_from);
                self.take_facts(
                    speaker,
                    &facts::pack([FactRef {
                        key: &key,
                        nimber: heap.0,
                        cost,
                        proved: false,
                    }]),
                )?;
            }
        }
        let graph = self.graph(rules);
        graph.find(task).inspect(|&node| graph.solve(node, outcome));
        Ok(())
    }

    pub(super) fn known_outcome(&self, rules: Rules, task: &[u8]) -> Result<Option<Outcome>> {
        Ok(self.recall(rules, task)?.as_ref().and_then(outcome_of))
    }

    /// What the database knows of a task.
    fn recall(&self, rules: Rules, task: &[u8]) -> Result<Option<Finding>> {
        if let Some((key, heap)) = Task(task.to_vec()).fact_key()
            && let Some(fact) = self.store.fact(rules.to_byte(), &key)?
        {
            let outcome = if fact.nimber == heap.0 {
                proto::Outcome::Loss
            } else {
                proto::Outcome::Win
            };
            return Ok(Some(Finding {
                outcome: outcome.into(),
                ..Finding::default()
            }));
        }
        self.store.node(rules.to_byte(), task)
    }

    /// Acts on a graph's changes. New nodes are filled in from the database, and that alone
    /// rebuilds the top of a proof after a restart.
    pub(super) fn follow_graph(&mut self, rules: Rules) -> Result<()> {
        let mut ourselves = Speaker::new(OURSELVES, None, rules);
        while let Some(change) = self.graph(rules).next_change() {
            match change {
                Change::Added(id) => self.restore_node(rules, id)?,
                Change::Derived(task, outcome, work) => {
                    self.take_verdict(&mut ourselves, &task, outcome, work)?
                }
                Change::Unneeded(lease) => self.cancel_if_unneeded(lease),
            }
        }
        self.journal(ourselves);
        Ok(())
    }

    fn restore_node(&mut self, rules: Rules, id: NodeId) -> Result<()> {
        let Some(node) = self.graphs[&rules].get(id) else {
            return Ok(());
        };
        let Some(finding) = self.recall(rules, &node.key)? else {
            return Ok(());
        };
        let graph = self.graph(rules);
        match outcome_of(&finding) {
            Some(outcome) => graph.solve(id, outcome),
            None => {
                graph.charge(id, finding.work, None);
                // If the stored parts do not fit, the node stays a leaf and is split again.
                let _ = grow(graph, rules, id, &finding);
            }
        }
        Ok(())
    }

    fn cancel_if_unneeded(&mut self, id: LeaseId) {
        let Some(lease) = self.leases.get(&id) else {
            return;
        };
        let (Purpose::Search(nodes), graph) = (&lease.purpose, &self.graphs[&lease.rules]) else {
            return;
        };
        if !nodes
            .iter()
            .any(|&node| graph.get(node).is_some_and(|node| node.lease == Some(id)))
        {
            self.cancel_lease(id);
        }
    }
}

/// Gives a leaf the numbers of a finding, and its parts if it has any.
fn grow(
    graph: &mut Graph,
    rules: Rules,
    id: NodeId,
    finding: &Finding,
) -> std::result::Result<(), BadExpansion> {
    let sprouts_search::Numbers { proof, disproof } =
        Task(graph[id].key.to_vec()).work_weights(rules);
    graph.weigh(id, Numbers { proof, disproof });
    let numbers = |couple: &Couple| Numbers::new(couple.proof, couple.disproof);
    finding
        .couple
        .as_ref()
        .inspect(|couple| graph.estimate(id, numbers(couple)));
    let Some(expansion) = &finding.expansion else {
        return Ok(());
    };
    let shape = match expansion.kind() {
        Kind::Options => Shape::Options,
        Kind::Same => Shape::Same,
        Kind::Branch => Shape::Branch,
    };
    let parts: Vec<_> = expansion
        .parts
        .iter()
        .map(|part| (&part.task[..], numbers(part)))
        .collect();
    graph.expand(id, shape, &parts)
}

pub fn couple_of(node: &Node) -> Couple {
    Couple {
        task: node.key.to_vec(),
        proof: node.numbers.proof,
        disproof: node.numbers.disproof,
    }
}

fn outcome_of(finding: &Finding) -> Option<Outcome> {
    match finding.outcome() {
        proto::Outcome::Win => Some(Outcome::Won),
        proto::Outcome::Loss => Some(Outcome::Lost),
        proto::Outcome::Unknown => None,
    }
}

pub fn outcome_on_the_wire(outcome: Option<Outcome>) -> proto::Outcome {
    match outcome {
        Some(Outcome::Won) => proto::Outcome::Win,
        Some(Outcome::Lost) => proto::Outcome::Loss,
        None => proto::Outcome::Unknown,
    }
}
