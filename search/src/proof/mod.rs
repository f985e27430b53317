//! Writing fragments of certificates.
//!
//! Nothing is taken from the tables on trust: they only suggest which move to try, and what they
//! have forgotten is searched again. Facts are written children first, so whatever has been written
//! when the work runs out is a valid fragment.
//!
//! One thread writes a proof from the bottom up. Many write it from the top down, in layers: each
//! proves some lands of one size, and assumes the smaller ones that it needs, for others to prove.

mod draft;
mod goal;
mod replies;

use sprouts_game::Outcome;

use crate::couple::{Couple, Couples};
use crate::dfpn::{Dfpn, Watch};
use crate::facts::Knowledge;
use crate::game::Game;
use crate::key::{BadKey, hash_key, key_words};
use crate::open::Step;
use crate::task::couples_of;
use draft::Draft;
pub use draft::Fragment;
pub use goal::{CERTIFICATE_END, Claim, Goal, certificate_header};
use replies::Replies;

/// A fragment ends once it is this long.
const FRAGMENT_BYTES: usize = 3 << 20;

/// What one fragment should prove.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// In order.
    pub goals: Vec<Goal>,
    /// It may assume the nimber of any land whose [size](crate::key_size) is less, proved or not.
    pub floor: u32,
    /// It ends once it has made this many children and proved something; with a floor, a whole goal.
    pub work: u64,
}

/// What one call to [`Searcher::certify`](crate::Searcher::certify) made.
#[derive(Clone, Debug)]
pub struct Certified {
    /// What it proved, if that is anything new.
    pub fragment: Option<Fragment>,
    /// How many of the goals are proved. Without a floor, another call goes on with the next one
    /// once the fragment's facts are learnt as proved.
    pub done: usize,
    /// Whether the next goal, or something that the tables were told, is false.
    pub is_refuted: bool,
}

#[derive(PartialEq)]
enum Halt {
    Stopped,
    Refuted,
}

type Proved = Result<(), Halt>;

pub(crate) fn certify<G: Game>(
    search: &mut Dfpn<G>,
    watch: &mut Watch,
    job: &Assignment,
) -> Result<Certified, BadKey> {
    search.judge.game.take_parts();
    let mut prover = Prover {
        end: search.work().saturating_add(job.work),
        is_layer: job.floor > 0,
        search,
        watch,
        draft: Draft::new(job.floor),
        replies: Replies::default(),
    };
    let (mut done, mut halt) = (0, None);
    while halt.is_none() && done < job.goals.len() && !prover.is_full() {
        halt = prover.prove_goal(&job.goals[done])?.err();
        done += usize::from(halt.is_none());
    }
    let is_refuted = halt == Some(Halt::Refuted);
    let has_claim = job.goals[..done]
        .iter()
        .any(|goal| goal.claim_text().is_some());
    let is_new = !is_refuted && (has_claim || prover.draft.has_proved_something());
    let parts = prover.search.judge.game.take_parts();
    Ok(Certified {
        fragment: is_new.then(|| prover.draft.finish(&parts)),
        done,
        is_refuted,
    })
}

struct Prover<'a, 'w, G> {
    search: &'a mut Dfpn<G>,
    watch: &'a mut Watch<'w>,
    /// The searcher's count of work at which the fragment should end.
    end: u64,
    is_layer: bool,
    draft: Draft,
    replies: Replies,
}

impl<G: Game> Prover<'_, '_, G> {
    fn game(&mut self) -> &mut G {
        &mut self.search.judge.game
    }

    fn known(&self, key: &[u64]) -> Knowledge {
        self.search.judge.shared.facts.get(key, hash_key(key))
    }

    fn is_unknown(&self, key: &[u64]) -> bool {
        self.known(key).nimber().is_none()
    }

    fn prove_goal(&mut self, goal: &Goal) -> Result<Proved, BadKey> {
        if let Some((key, nimber)) = goal.fact_key() {
            let key = key_words(&key)?;
            self.game().unpack(&key).ok_or(BadKey::Malformed)?;
            return Ok(self.prove_nimber(&key, nimber.0));
        }
        let claim = goal.parse(self.search.judge.shared.rules)?;
        if G::OUTCOME_ONLY && claim.value != 0 {
            return Err(BadKey::Malformed);
        }
        self.game().note_parts(true);
        let root = couples_of(self.game(), &claim.position, claim.value);
        self.game().note_parts(false);
        let proved = if claim.is_equal {
            self.prove_lost(&root)
        } else {
            self.prove_won(&root)
        };
        Ok(proved.inspect(|()| self.draft.write_sum(claim.text)))
    }

    fn cite(&mut self, key: &[u64]) -> Option<u8> {
        let judge = &mut self.search.judge;
        self.draft.cite(&mut judge.game, &judge.shared.facts, key)
    }

    fn is_full(&self) -> bool {
        let is_spent = self.search.work() >= self.end || self.draft.bytes() >= FRAGMENT_BYTES;
        is_spent && self.draft.has_proved_something()
    }

    fn check_time(&mut self) -> Proved {
        match self.search.must_leave(self.watch) || (!self.is_layer && self.is_full()) {
            true => Err(Halt::Stopped),
            false => Ok(()),
        }
    }

    fn prove_nimber(&mut self, key: &[u64], nimber: u8) -> Proved {
        if let Some(cited) = self.cite(key) {
            return holds(cited == nimber);
        }
        self.check_time()?;
        let (cost, judge) = (self.known(key).cost(), &mut self.search.judge);
        if self.draft.is_below_floor(&mut judge.game, key) {
            self.draft.assume(&mut judge.game, key, nimber, cost);
            let promise = Knowledge::promised(nimber, cost);
            return holds(judge.shared.facts.add(key, hash_key(key), promise).is_ok());
        }
        (0..nimber).try_for_each(|smaller| self.prove_not(key, smaller))?;
        if !(G::OUTCOME_ONLY && nimber > 0) {
            let options = self.options(key, nimber)?;
            options
                .iter()
                .try_for_each(|option| self.prove_won(option))?;
        }
        let game = &mut self.search.judge.game;
        self.draft.write_nimber(game, key, nimber, cost);
        Ok(())
    }

    /// Every option of a land beside a heap, but for the moves in the heap.
    fn options(&mut self, key: &[u64], heap: u8) -> Result<Vec<Couples>, Halt> {
        let Some(count) = self.replies.list(&mut self.search.judge.game, key, heap) else {
            let mut text = String::new();
            self.game().write_key(key, &mut text);
            self.watch.fail(BadKey::TooManyMoves(text));
            return Err(Halt::Stopped);
        };
        self.game().note_parts(true);
        let options = (0..count)
            .map(|index| self.replies.make(self.search, index, heap))
            .collect();
        self.game().note_parts(false);
        self.draft.children += u64::from(count);
        Ok(options)
    }

    fn prove_lost(&mut self, option: &Couples) -> Proved {
        option.couples().try_for_each(|couple| {
            let heap = couple.keys().try_fold(couple.heap, |heap, key| {
                Ok(heap ^ self.prove_some_nimber(key)?)
            })?;
            holds(heap == 0)
        })
    }

    fn prove_some_nimber(&mut self, key: &[u64]) -> Result<u8, Halt> {
        if let Some(nimber) = self.cite(key) {
            return Ok(nimber);
        }
        let nimber = self.search.nimber_of(self.watch, key);
        let nimber = nimber.ok_or(Halt::Stopped)?;
        self.prove_nimber(key, nimber).map(|()| nimber)
    }

    fn prove_won(&mut self, option: &Couples) -> Proved {
        let couple = self.won_couple(option)?;
        if let Some(key) = couple.single() {
            return self.prove_not(key, couple.heap);
        }
        // One land needs no nimber: best one that the search did without, and else the largest.
        let mut unproved = Couple::new([], couple.heap);
        for key in couple.keys() {
            match self.cite(key) {
                Some(nimber) => unproved.heap ^= nimber,
                None => unproved.push(key),
            }
        }
        // A small land can have a very dear nimber, so only a search can say which to do without.
        let unknown = unproved.keys().filter(|key| self.is_unknown(key));
        if unknown.count() > 1 {
            let outcome = self.search.outcome_of(self.watch, unproved.clone());
            holds(outcome.ok_or(Halt::Stopped)? == Outcome::Win)?;
        }
        unproved.sort(|key| u32::from(self.is_unknown(key)) << 31 | self.game().size(key));
        let (mut heap, mut keys) = (unproved.heap, unproved.keys().peekable());
        while let Some(key) = keys.next() {
            if keys.peek().is_none() {
                return self.prove_not(key, heap);
            }
            heap ^= self.prove_some_nimber(key)?;
        }
        holds(heap != 0)
    }

    /// Of an option that is won, a couple that is.
    fn won_couple<'o>(&mut self, option: &'o Couples) -> Result<&'o Couple, Halt> {
        let Some(second) = option.second.as_deref() else {
            return Ok(&option.first);
        };
        let facts = &self.search.judge.shared.facts;
        let known = |couple: &Couple| Couples::from(couple.clone()).refold(facts);
        let is_first = match (known(&option.first), known(second)) {
            (Some(Outcome::Win), _) | (_, Some(Outcome::Loss)) => true,
            (Some(Outcome::Loss), _) | (_, Some(Outcome::Win)) => false,
            (None, None) => {
                let outcome = self.search.outcome_of(self.watch, option.first.clone());
                outcome.ok_or(Halt::Stopped)? == Outcome::Win
            }
        };
        Ok(if is_first { &option.first } else { second })
    }

    /// Proves that a land's nimber is not `value`.
    fn prove_not(&mut self, key: &[u64], value: u8) -> Proved {
        if self.draft.says_differs(key, value) {
            return Ok(());
        }
        if let Some(nimber) = self.cite(key) {
            return holds(nimber != value);
        }
        self.check_time()?;
        let index = match self.cheapest_step(key, value)? {
            Step::Move(index) => index,
            Step::Heap(nimber) => return self.prove_nimber(key, nimber),
        };
        let mut hint = String::new();
        self.game().write_hint(index, &mut hint);
        self.game().note_parts(true);
        let reply = self.replies.make(self.search, index, value);
        self.game().note_parts(false);
        self.prove_lost(&reply)?;
        let game = &mut self.search.judge.game;
        self.draft.write_not(game, key, value, &hint);
        Ok(())
    }

    /// The way to win a couple that adds least to the proof. Leaves the land's moves listed.
    fn cheapest_step(&mut self, key: &[u64], heap: u8) -> Result<Step, Halt> {
        let known = self.known(key);
        // Proving a larger nimber would itself need this couple to be won.
        let smaller = known
            .nimber()
            .filter(|&nimber| nimber < heap)
            .map(|nimber| (1 << known.cost(), Step::Heap(nimber)));
        let by_move = self.replies.cheapest(self.search, &self.draft, (key, heap));
        let by_move = by_move.map(|(price, index)| (price, Step::Move(index)));
        let cheapest = by_move
            .into_iter()
            .chain(smaller)
            .min_by_key(|&(price, _)| price);
        if let Some((_, step)) = cheapest {
            return Ok(step);
        }
        let winner = self.search.find_winner(self.watch, key, heap);
        self.replies.list(&mut self.search.judge.game, key, heap);
        winner.ok_or(Halt::Stopped)?.ok_or(Halt::Refuted)
    }
}

fn holds(is_true: bool) -> Proved {
    if is_true { Ok(()) } else { Err(Halt::Refuted) }
}
