//! Depth-first proof-number search over couples, as one of many threads runs it.

mod appraiser;
mod choice;
mod crowd;
mod expander;
mod path;
mod ranking;
mod watch;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use sprouts_game::packed::mix;
use sprouts_game::{Nimber, Outcome};

use crate::burden::Burden;
use crate::couple::{Couple, Couples};
use crate::facts::{Knowledge, NOTED_VALUES, bit, cost_of};
use crate::game::Game;
use crate::key::{BadKey, hash_key, key_bytes};
use crate::news::{Fact, News, Sharing};
use crate::numbers::Numbers;
use crate::omen::{Miniature, Omen};
use crate::open::{Node, NodeId, Step};
use crate::precedent;
use crate::shared::Shared;
use crate::tuning::Tuning;
use appraiser::{Appraiser, Guess, both_lost};
use choice::{Choice, choose, deadline, lead};
use crowd::{Crowd, Pick};
use expander::Expander;
use path::Path;
pub(crate) use ranking::Ranking;
pub use watch::Pulse;
use watch::Unwinding;
pub(crate) use watch::{Report, Watch};

/// A node with few options looks them up as often as if it had this many.
const LEAST_STALE_OPTIONS: usize = 12;
/// A search for a winning move looks its options up after this much work, and then at each doubling.
const FIRST_LOOK: u64 = 4096;

/// One thread's search.
pub(crate) struct Dfpn<G> {
    pub judge: Appraiser<G>,
    pub expander: Expander,
    /// Tells this thread from the solver's others.
    id: u32,
    path: Path,
    crowd: Crowd,
    sharing: Sharing,
    news: News,
    /// The speculation on the way to the couple that is entered next.
    waste: f32,
    /// What won the couple that was last found to be won.
    winner: Step,
    /// The burden of the couple that was last left open.
    burden: Burden,
}

impl<G: Game> Dfpn<G> {
    pub fn new(mut game: G, tuning: Tuning, shared: Arc<Shared>) -> Self {
        let taken = game.take_memory(shared.thread_bytes) * shared.threads;
        shared.open.set_limit(shared.open_bytes - taken);
        Self {
            id: shared.searchers.fetch_add(1, Ordering::Relaxed),
            path: Path::new(shared.clone()),
            crowd: Crowd::new(mix(shared.seed)),
            judge: Appraiser::new(game, tuning, shared),
            expander: Expander::default(),
            sharing: Sharing::NOTHING,
            news: News::default(),
            waste: 0.0,
            winner: Step::Heap(0),
            burden: Burden::default(),
        }
    }

    /// Swaps the game for one under the same rules, and the constants too.
    pub fn replace_game(&mut self, mut game: G, tuning: Tuning) {
        game.take_memory(self.judge.shared.thread_bytes);
        (self.judge.game, self.judge.tuning) = (game, tuning);
    }

    pub fn set_sharing(&mut self, sharing: Sharing) {
        self.sharing = sharing;
        self.path.tell_from = 1_u64.checked_shl(sharing.open.into()).unwrap_or(u64::MAX);
    }

    /// Children made since this thread began.
    #[inline]
    pub fn work(&self) -> u64 {
        self.expander.accounts.children
    }

    /// Everybody's work in the couple that the thread is in.
    #[inline]
    fn work_here(&mut self) -> u64 {
        self.path.last().work(self.expander.accounts.children)
    }

    /// Searches beside other threads until the couples are solved, their numbers exceed `limit`, or
    /// the watch says stop.
    pub fn take_part(&mut self, watch: &mut Watch, root: &mut Couples, limit: Numbers) -> Numbers {
        watch.is_insistent = false;
        self.path.catch_up(self.work());
        loop {
            self.waste = 0.0;
            let numbers = self.search(watch, root, limit);
            let Some(Unwinding::Crowded(waste)) = watch.unwinding else {
                return watch.check(numbers);
            };
            watch.unwinding = None;
            self.crowd.bear(waste);
        }
    }

    /// The outcome of a couple, unless the watch says stop.
    pub fn outcome_of(&mut self, watch: &mut Watch, couple: Couple) -> Option<Outcome> {
        let numbers = self.search(watch, &mut couple.into(), Numbers::UNLIMITED);
        watch.check(numbers).outcome()
    }

    /// A land's nimber, unless the watch says stop.
    pub fn nimber_of(&mut self, watch: &mut Watch, key: &[u64]) -> Option<u8> {
        let found = self.try_heaps(watch, key);
        found.map_err(|numbers| watch.check(numbers)).ok()
    }

    /// Solves a couple from its options, whatever the tables say of the couple itself. Returns the
    /// step that wins it, or `Some(None)` if it is lost.
    pub fn find_winner(
        &mut self,
        watch: &mut Watch,
        key: &[u64],
        heap: u8,
    ) -> Option<Option<Step>> {
        let couple = (key, hash_key(key), heap);
        let numbers = self.search_options(watch, couple, Numbers::UNLIMITED, false);
        Some((watch.check(numbers).outcome()? == Outcome::Win).then_some(self.winner))
    }

    /// Reports if that is due, and tells whether the thread is on its way out.
    #[inline]
    pub fn must_leave(&mut self, watch: &mut Watch) -> bool {
        if watch.is_due(self.work()) {
            self.pulse(watch);
        }
        watch.unwinding.is_some()
    }

    /// Tells what the thread has done, and hears what others have.
    #[cold]
    pub fn pulse(&mut self, watch: &mut Watch) {
        let now = self.work();
        let work = watch.lap(now);
        self.judge.shared.open.tick(work);
        self.path.catch_up(now);
        self.news.open.append(&mut self.path.estimates);
        watch.send(Pulse {
            work,
            looks: std::mem::take(&mut self.crowd.looks),
            numbers: self.path.outermost().and_then(|frame| frame.numbers),
            known_work: self.path.outermost().map_or(0, |frame| frame.work(now)),
            news: std::mem::take(&mut self.news),
            path: self.path.names(self.path.tell_from / 4),
        });
        if let Some(depth) = self.path.first_overdue(now) {
            watch.unwind_to(depth);
        }
        if !watch.is_insistent && !watch.is_stopped() && self.path.has_company() {
            let due = self.path.first_due(now).inspect(|_| self.crowd.relax());
            for depth in due.into_iter().chain(self.path.first_solved()) {
                watch.unwind_to(depth);
            }
        }
    }

    fn search(&mut self, watch: &mut Watch, option: &mut Couples, limit: Numbers) -> Numbers {
        if G::PAIRED && option.second.is_some() {
            return self.search_pair(watch, option, limit);
        }
        let couple = &mut option.first;
        while couple.single().is_none() {
            couple.refold(&self.judge.shared.facts);
            self.judge.put_hardest_last(couple);
            let numbers = self.judge.numbers_of(couple);
            if numbers.outcome().is_some() || numbers.exceed(limit) || watch.unwinding.is_some() {
                return numbers;
            }
            if couple.single().is_none() {
                let slack = ((limit.proof - numbers.proof) / self.judge.tuning.sum_proof)
                    .min((limit.disproof - numbers.disproof) / self.judge.tuning.sum_disproof);
                let last = couple.keys().last().expect("several lands");
                let slack = slack / self.judge.sum_rate(last);
                if self.narrow_first(watch, couple, slack).is_stuck() {
                    return Numbers::STUCK;
                }
            }
        }
        let key = couple.single().expect("one land is left");
        self.search_couple(watch, key, couple.heap, limit)
    }

    fn search_pair(&mut self, watch: &mut Watch, pair: &mut Couples, limit: Numbers) -> Numbers {
        let second = pair.second.take().expect("a pair");
        let mut halves = [std::mem::take(&mut pair.first), *second].map(Couples::from);
        let mut numbers = (halves.each_ref()).map(|half| self.judge.numbers_of(&half.first));
        loop {
            let near = usize::from(numbers[1].proof < numbers[0].proof);
            let far = numbers[1 - near];
            let proof = limit.proof.min(far.proof * (1.0 + self.judge.tuning.lead));
            numbers[near] = self.search(
                watch,
                &mut halves[near],
                numbers[near].with_room(proof, limit.disproof - far.disproof),
            );
            if numbers[near].outcome() == Some(Outcome::Loss) {
                *pair = std::mem::take(&mut halves[1 - near]);
                return self.search(watch, pair, limit);
            }
            let is_stuck = numbers[near].is_stuck();
            let both = if is_stuck {
                Numbers::STUCK
            } else {
                both_lost(numbers)
            };
            let must_leave = is_stuck || watch.unwinding.is_some();
            if both.outcome().is_some() || both.exceed(limit) || must_leave {
                *pair = Couples::new(halves.into_iter().map(|half| half.first));
                return both;
            }
        }
    }

    /// Works on the nimber of a sum's first land, until the effort left has grown by `slack`.
    /// Returns the numbers of the last couple that it tried.
    fn narrow_first(&mut self, watch: &mut Watch, couple: &mut Couple, slack: f32) -> Numbers {
        let key = couple.keys().next().expect("several lands");
        let Guess {
            nimber,
            if_right,
            if_wrong,
        } = self.judge.guess(key);
        let most = (if_right.min(if_wrong) + slack) * (1.0 + self.judge.tuning.overrun);
        let mut limit = Numbers::UNLIMITED;
        *(if if_right <= if_wrong {
            &mut limit.disproof
        } else {
            &mut limit.proof
        }) = most;
        let numbers = self.search_couple(watch, key, nimber, limit);
        self.burden = match numbers.outcome() {
            Some(_) => Burden::default(),
            None => self.burden.either_way(),
        };
        let found = match numbers.outcome() {
            Some(Outcome::Loss) => Ok(nimber),
            // The next guess would be the same one, since the tables cannot note this.
            Some(Outcome::Win) if nimber >= NOTED_VALUES => self.try_heaps(watch, key),
            Some(Outcome::Win) if self.judge.recall(key).is_some() => {
                self.judge.discredit(key);
                watch.unwind_to(self.path.depth());
                Err(numbers)
            }
            _ => Err(numbers),
        };
        if let Ok(nimber) = found {
            couple.remove_first();
            couple.heap ^= nimber;
        }
        found.err().unwrap_or(Numbers::LOST)
    }

    /// A land's nimber, or else the numbers of the couple that was left open.
    fn try_heaps(&mut self, watch: &mut Watch, key: &[u64]) -> Result<u8, Numbers> {
        for heap in 0..=u8::MAX {
            if let Some(nimber) = self.judge.shared.facts.get(key, hash_key(key)).nimber() {
                return Ok(nimber);
            }
            let numbers = self.search_couple(watch, key, heap, Numbers::UNLIMITED);
            match numbers.outcome().ok_or(numbers)? {
                Outcome::Loss => return Ok(heap),
                Outcome::Win if G::OUTCOME_ONLY => return Ok(1),
                Outcome::Win => {}
            }
        }
        watch.fail(BadKey::Malformed);
        Err(Numbers::UNLIMITED.open())
    }

    fn search_couple(
        &mut self,
        watch: &mut Watch,
        key: &[u64],
        heap: u8,
        limit: Numbers,
    ) -> Numbers {
        let (hash, shared) = (hash_key(key), &self.judge.shared);
        match shared.facts.get(key, hash).outcome(heap) {
            Some(outcome) => {
                shared.open.forget(NodeId::new(hash, heap));
                Numbers::solved(outcome)
            }
            None => self.search_options(watch, (key, hash, heap), limit, true),
        }
    }

    fn search_options(
        &mut self,
        watch: &mut Watch,
        couple: (&[u64], u64, u8),
        limit: Numbers,
        trusting: bool,
    ) -> Numbers {
        let waste = self.waste;
        let taken = self.path.enter(couple, self.work(), waste);
        let expand = || {
            let mut node = self.expander.expand(&mut self.judge, couple)?;
            node.refreshed = (self.id, self.work());
            Ok(node)
        };
        let mut node = match taken.map_or_else(expand, Ok) {
            Ok(node) => node,
            Err(expander::Won { step, excluded }) => {
                self.winner = step;
                self.record(couple, Outcome::Win, excluded);
                return Numbers::WON;
            }
        };
        self.check_room(watch, &node);
        let numbers = self.drive(watch, &mut node, limit, trusting);
        self.waste = waste;
        // Whatever brought the thread back to this couple, it has been here now.
        let depth = Unwinding::To(self.path.depth());
        watch.unwinding.take_if(|unwinding| *unwinding == depth);
        match numbers.outcome() {
            Some(outcome) => self.record(couple, outcome, 0),
            None => self.path.leave(node, numbers, self.work()),
        }
        numbers
    }

    /// Searches a node's most promising option, again and again.
    fn drive(
        &mut self,
        watch: &mut Watch,
        node: &mut Node,
        limit: Numbers,
        trusting: bool,
    ) -> Numbers {
        let (here, entered) = (Unwinding::To(self.path.depth()), self.work());
        loop {
            let is_back = watch.unwinding.take_if(|it| *it == here).is_some();
            let (thread, count) = node.refreshed;
            let span =
                self.judge.tuning.staleness * node.edges.len().max(LEAST_STALE_OPTIONS) as f32;
            if (is_back || thread != self.id || (self.work() - count) as f32 > span)
                && let Some(outcome) = self.refresh(node, trusting)
            {
                return Numbers::solved(outcome);
            }
            let work = self.work_here();
            if work > node.credit() {
                self.judge.discredit(&node.key);
                // The parent set no limit, since it believed the hunch too.
                watch.unwind_to(self.path.depth() - 1);
                if let Some(won) = self.renew(node) {
                    return won;
                }
            }
            if work >= node.omen.turn() {
                match self.search_miniature(watch, node) {
                    Some(won) => return won,
                    None => continue,
                }
            }
            if G::HAS_PRECEDENTS && precedent::looks_due(work) > node.looks {
                node.looks = precedent::looks_due(work);
                for edge in &mut node.edges {
                    if self.judge.has_precedent(&edge.option.first) {
                        edge.doubt = precedent::DOUBT;
                    }
                }
            }
            let mut limit = node.hunch.map_or(limit, |_| Numbers::UNLIMITED);
            let mut deadline = deadline(node, self.path.last().foreign, &self.judge.tuning);
            let Some(mut choice) = choose(node, work, deadline, &self.judge.tuning) else {
                match self.widen(watch, node) {
                    Some(numbers) => return numbers,
                    None => continue,
                }
            };
            if let Some((former, end)) = self.path.last().grace(work, choice.numbers.disproof) {
                (choice.numbers.disproof, limit.disproof) = (former, Numbers::UNLIMITED.disproof);
                deadline = deadline.min(end);
            }
            self.path.last().numbers = Some(choice.numbers);
            self.burden = choice.burden;
            if choice.numbers.exceed(limit) {
                return choice.numbers;
            }
            if self.must_leave(watch) {
                match watch.unwinding == Some(here) {
                    true => continue,
                    false => return choice.numbers,
                }
            }
            if !trusting {
                // A job can overtake the news of the winning move, and nothing else calls the thread back.
                deadline = deadline.min(work + (self.work() - entered).max(FIRST_LOOK));
            }
            self.path.last().deadline = deadline.min(node.credit()).min(node.omen.turn());
            let Some(pick) = self.pick(watch, node, &choice) else {
                return choice.numbers;
            };
            if self.judge.has_misled(&node.edges[pick.edge]) {
                match self.renew(node) {
                    Some(won) => return won,
                    None => continue,
                }
            }
            let table_bytes = self.judge.shared.open.limit();
            let most = pick.runner_up * (1.0 + lead(work, table_bytes, &self.judge.tuning));
            let child_limit = choice.limit_of(node, pick.edge, most, limit);
            let (edge, waste) = (&mut node.edges[pick.edge], self.path.last().waste);
            self.waste = waste + pick.speculation;
            // A sum can pass its limit with no couple entered, and then keeps its burden.
            self.burden = edge.burden;
            edge.numbers = self.search(watch, &mut edge.option, child_limit);
            edge.burden = self.burden;
            if let Some(Unwinding::Crowded(refusal)) = watch.unwinding {
                (edge.refusal, watch.unwinding) = (refusal - waste + 1e-3, None);
            }
            match edge.numbers.outcome() {
                Some(Outcome::Loss) => return Numbers::solved(self.win_by(node, pick.edge)),
                Some(Outcome::Win) => drop(node.edges.swap_remove(pick.edge)),
                None => {}
            }
        }
    }

    /// The option to go into, or `None` if the thread turns back from a crowd.
    #[inline]
    fn pick(&mut self, watch: &mut Watch, node: &Node, choice: &Choice) -> Option<Pick> {
        self.path.last().chosen = self.work();
        let best = Pick {
            edge: choice.best,
            speculation: 0.0,
            runner_up: choice.runner_up,
        };
        if watch.is_insistent || !self.path.has_company() {
            return Some(best);
        }
        let (judge, path) = (&mut self.judge, &mut self.path);
        let pick = self.crowd.choose(judge, path, (node, choice.numbers), best);
        pick.map_err(|waste| watch.unwinding = Some(Unwinding::Crowded(waste)))
            .ok()
    }

    /// Gives a node's miniature a turn. Once that is solved the options are weighed again, since their
    /// own miniatures are among its options. That may show the node to be won.
    #[cold]
    fn search_miniature(&mut self, watch: &mut Watch, node: &mut Node) -> Option<Numbers> {
        let Omen::Awaited(miniature) = &mut node.omen else {
            return None;
        };
        self.path.last().deadline = Miniature::end_of_turn(self.work_here());
        self.waste = self.path.last().waste;
        let numbers = self.search_couple(watch, &miniature.key, node.heap, Numbers::UNLIMITED);
        (watch.unwinding).take_if(|it| matches!(it, Unwinding::Crowded(_)));
        miniature.wait(self.work_here());
        let outcome = numbers.outcome()?;
        let won = self.renew(node);
        node.omen = Omen::Seen(outcome);
        won
    }

    /// Expands a node again, with the hunches and omens as they are now. That may show it to be won.
    #[cold]
    fn renew(&mut self, node: &mut Node) -> Option<Numbers> {
        let couple = (&node.key[..], node.hash, node.heap);
        match self.expander.expand(&mut self.judge, couple) {
            Ok(renewed) => *node = *renewed,
            Err(won) => {
                self.winner = won.step;
                return Some(Numbers::WON);
            }
        }
        None
    }

    /// Gives a node more options. Returns its numbers if that, or having no more, decides it.
    fn widen(&mut self, watch: &mut Watch, node: &mut Node) -> Option<Numbers> {
        if !node.unmade.is_empty() {
            if let Err(won) = self.expander.widen(&mut self.judge, node) {
                self.winner = won.step;
                return Some(Numbers::WON);
            }
            node.looks = 0;
            self.check_room(watch, node);
            // Widening a very large node again and again must not outlast a stop.
            let is_stopped =
                !node.unmade.is_empty() && self.must_leave(watch) && watch.is_stopped();
            return self.path.last().numbers.filter(|_| is_stopped);
        }
        if !node.is_complete {
            let text = watch.obstacle.insert(String::new());
            self.judge.game.write_key(&node.key, text);
        }
        let is_lost = node.is_complete && node.edges.is_empty();
        Some(if is_lost {
            Numbers::LOST
        } else {
            Numbers::STUCK
        })
    }

    #[inline]
    fn check_room(&mut self, watch: &mut Watch, node: &Node) {
        if !self.path.has_room_for(node) {
            let mut text = String::new();
            self.judge.game.write_key(&node.key, &mut text);
            watch.fail(BadKey::TooLittleMemory(text));
        }
    }

    fn win_by(&mut self, node: &Node, edge: usize) -> Outcome {
        self.winner = node.edges[edge].step;
        if let Step::Move(index) = self.winner {
            self.expander.teach(&mut self.judge.game, node, index);
        }
        Outcome::Win
    }

    /// Brings a node up to date with what was found elsewhere, which may decide it.
    fn refresh(&mut self, node: &mut Node, trusting: bool) -> Option<Outcome> {
        let facts = &self.judge.shared.facts;
        let known = facts.get(&node.key, node.hash).outcome(node.heap);
        if trusting && known.is_some() {
            return known;
        }
        node.refreshed = (self.id, self.work());
        self.expander.accounts.refreshed += node.edges.len() as u64;
        let singles = node
            .edges
            .iter()
            .filter_map(|edge| edge.option.first.single());
        singles.for_each(|key| facts.prefetch(hash_key(key)));
        let is_shared = self.path.last().others() > 0;
        self.crowd.looks += if is_shared {
            node.edges.len() as u64
        } else {
            0
        };
        for index in (0..node.edges.len()).rev() {
            match self.judge.refresh(&mut node.edges[index]) {
                Some(Outcome::Loss) => return Some(self.win_by(node, index)),
                Some(Outcome::Win) => drop(node.edges.swap_remove(index)),
                None => {}
            }
        }
        None
    }

    /// Comes out of a solved couple, noting its outcome and other values that its land does not have.
    fn record(&mut self, (key, hash, heap): (&[u64], u64, u8), outcome: Outcome, excluded: u16) {
        let cost = cost_of(self.work_here());
        self.expander.accounts.lost += u64::from(outcome == Outcome::Loss);
        let knowledge = match outcome {
            Outcome::Loss => Knowledge::solved(heap, cost, false),
            Outcome::Win if G::OUTCOME_ONLY => Knowledge::solved(1, cost, false),
            Outcome::Win => Knowledge::excluding(bit(heap) | excluded, cost),
        };
        let facts = &self.judge.shared.facts;
        let is_worth_telling = match outcome {
            Outcome::Win => cost >= self.sharing.wins,
            Outcome::Loss => {
                Sharing::worth(cost, self.judge.game.size(key)) >= self.sharing.nimbers
            }
        };
        let is_news = is_worth_telling && facts.get(key, hash).outcome(heap).is_none();
        // A contradiction means that the tables were told something false. It is told whatever it
        // cost, so that whoever holds the other value sees the conflict.
        let is_conflict = facts.add(key, hash, knowledge).is_err();
        self.path.finish();
        if is_news || is_conflict {
            let (list, value) = match knowledge.nimber() {
                Some(nimber) => (&mut self.news.affirmed, nimber),
                None => (&mut self.news.denied, heap),
            };
            list.push(Fact {
                key: key_bytes(key),
                nimber: Nimber(value),
                cost,
                proved: false,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use sprouts_game::Rules;
    use sprouts_game::packed::Sum;

    use super::*;
    use crate::guide::Guide;
    use crate::normal::Normal;
    use crate::shared::Config;

    /// A search with empty tables.
    fn fresh() -> (Dfpn<Normal>, Arc<Shared>) {
        let (rules, guide) = (Rules::NORMAL, Guide::builtin());
        let game = Normal::new(rules, &guide);
        let shared = Arc::new(Shared::new(rules, Config::alone(16 << 20, guide)).unwrap());
        let tuning = Tuning::builtin(rules, true);
        (Dfpn::new(game, tuning, shared.clone()), shared)
    }

    fn couple(dfpn: &mut Dfpn<Normal>, text: &str) -> Couple {
        let mut sum = Sum::default();
        dfpn.judge.game.pack(&text.parse().unwrap(), 0, &mut sum);
        Couple::of(&sum, 0)
    }

    fn search_briefly(dfpn: &mut Dfpn<Normal>, couple: Couple) {
        let report = &mut |_| ControlFlow::Continue(());
        let mut watch = Watch::new(dfpn.work(), 2000, report);
        assert_eq!(dfpn.outcome_of(&mut watch, couple), None);
    }

    /// The work that a brief search of 40 spots counts toward a loss, if each option has taken `work`.
    fn counted_after(work: u64) -> u64 {
        let (mut dfpn, shared) = fresh();
        let start = couple(&mut dfpn, "0*40");
        let key = start.single().unwrap();
        let node = (dfpn.expander).expand(&mut dfpn.judge, (key, hash_key(key), 0));
        for edge in node.ok().unwrap().edges {
            let id = dfpn.judge.first_node(&edge.option).unwrap();
            shared.open.learn(id, edge.numbers, work, 0);
        }
        search_briefly(&mut dfpn, start);
        dfpn.burden.counted(0)[1]
    }

    #[test]
    fn a_new_couple_takes_on_the_work_that_others_did_in_its_options() {
        assert_eq!(counted_after(1000), 0);
        assert_eq!(counted_after(1 << 30), 1 << 30);
    }

    /// Whether a brief search, in a couple that has taken `work`, enters an option whose precedent is
    /// said to have this nimber.
    fn follows_precedent(work: u64, nimber: u8) -> bool {
        let (mut dfpn, shared) = fresh();
        let [parent, option, precedent] =
            ["0*70.AB|AB", "0*48.A|0*22.A", "0*48.A|0*16.A"].map(|text| couple(&mut dfpn, text));
        let id = |couple: &Couple| NodeId::new(hash_key(couple.single().unwrap()), couple.heap);
        let (key, fact) = (
            precedent.single().unwrap(),
            Knowledge::solved(nimber, 9, false),
        );
        assert!(shared.facts.add(key, hash_key(key), fact).is_ok());
        (shared.open).learn(id(&parent), dfpn.judge.numbers_of(&parent), work, 0);
        search_briefly(&mut dfpn, parent);
        shared.open.standing(id(&option)).work > 0
    }

    #[test]
    fn only_a_long_search_turns_to_an_option_whose_precedent_is_lost() {
        assert!(follows_precedent(1 << 23, 0));
        assert!(!follows_precedent(1 << 23, 1));
        assert!(!follows_precedent(1 << 20, 0));
    }

    #[test]
    fn a_search_for_a_winning_move_takes_one_that_it_hears_of_late() {
        let (mut dfpn, shared) = fresh();
        let [start, tempting, winning] =
            ["0*46", "0*44.1a1a", "0*24.AB|0*21.AB"].map(|text| couple(&mut dfpn, text));
        let root = start.single().unwrap();
        let place = (root, hash_key(root), 0);
        let mut node = dfpn.expander.expand(&mut dfpn.judge, place).ok().unwrap();
        while !node.unmade.is_empty() {
            assert!(dfpn.expander.widen(&mut dfpn.judge, &mut node).is_ok());
        }
        for edge in &mut node.edges {
            if edge.option.first.single() != tempting.single() {
                edge.numbers = Numbers::surely_won(1.0);
            }
        }
        dfpn.path.enter(place, dfpn.work(), 0.0);
        (dfpn.path).leave(node, Numbers::UNLIMITED.open(), dfpn.work());
        let (key, mut work) = (winning.single().unwrap(), 0);
        let report = &mut |pulse: Pulse| {
            work += pulse.work;
            if work > 5000 {
                let fact = Knowledge::solved(0, 20, false);
                assert!(shared.facts.add(key, hash_key(key), fact).is_ok());
            }
            ControlFlow::Continue(())
        };
        let mut watch = Watch::new(dfpn.work(), 50_000, report);
        let found = dfpn.find_winner(&mut watch, root, 0);
        assert!(matches!(found, Some(Some(Step::Move(_)))));
        assert!(dfpn.work() < 20_000, "{} children", dfpn.work());
    }
}
