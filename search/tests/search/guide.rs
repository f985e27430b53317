use sprouts_game::{Nimber, Position, Rules};
use sprouts_search::{BadModel, Claim, Fact, Guide, Training};

use crate::support::{Lab, is_accepted, known_nimbers};

const HEADER: usize = 64;

/// The facts that solving the known positions finds.
fn facts() -> Vec<Fact> {
    let mut lab = Lab::with(Rules::NORMAL, 64 << 20, Guide::none());
    known_nimbers()
        .step_by(4)
        .for_each(|(position, _)| _ = lab.nimber(&position));
    lab.outcome(&Position::start(11));
    lab.solver.nimbers()
}

fn fit<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Guide {
    let mut training = Training::default();
    facts.into_iter().for_each(|fact| training.add_fact(fact));
    training.fit(&Guide::none(), 1, 7).guide
}

fn assert_answers_are_right(guide: &Guide) {
    let lab = || Lab::with(Rules::NORMAL, 64 << 20, guide.clone());
    let mut first = lab();
    for (position, nimber) in known_nimbers().step_by(4) {
        assert_eq!(first.nimber(&position), nimber, "{position}");
    }
    assert_eq!(
        is_accepted(
            &lab()
                .certificate(&Position::start(8), Claim::Loss, u64::MAX)
                .unwrap()
        ),
        Ok(())
    );
}

#[test]
fn random_weights_change_no_answer() {
    let mut bytes = Guide::builtin().bytes().unwrap().to_vec();
    fastrand::Rng::with_seed(1).fill(&mut bytes[HEADER..]);
    assert_answers_are_right(&Guide::from_bytes(&bytes).unwrap());
}

#[test]
fn a_model_that_remembers_false_nimbers_changes_no_answer() {
    let mut random = fastrand::Rng::with_seed(2);
    let lies: Vec<Fact> = facts()
        .into_iter()
        .map(|fact| Fact {
            nimber: Nimber(random.u8(..4)),
            ..fact
        })
        .collect();
    assert_answers_are_right(&fit(&lies));
}

#[test]
fn training_gives_the_same_bytes_in_any_order_and_a_model_that_saves_work() {
    let facts = facts();
    let guide = fit(&facts);
    assert!(guide.bytes() == fit(facts.iter().rev()).bytes());
    let work = |guide: Guide| {
        let mut lab = Lab::with(Rules::NORMAL, 64 << 20, guide);
        lab.outcome(&Position::start(11));
        lab.searcher.work()
    };
    assert!(work(guide) < work(Guide::none()));
}

#[test]
fn the_built_in_model_is_within_four_megabytes() {
    assert!(Guide::builtin().bytes().unwrap().len() <= 4_000_000);
}

#[test]
fn a_file_that_is_no_whole_model_of_this_format_is_refused() {
    let guide = Guide::builtin();
    let bytes = guide.bytes().unwrap();
    let refusal = |bytes: &[u8]| Guide::from_bytes(bytes).unwrap_err();
    assert_eq!(refusal(b""), BadModel::NotAModel);
    assert_eq!(refusal(b"sprouts-model 2\n"), BadModel::Version);
    for length in [20, HEADER, bytes.len() - 32] {
        assert_eq!(refusal(&bytes[..length]), BadModel::Size(length));
    }
}

#[test]
fn a_remembered_proof_is_followed_through_sums_whose_smaller_land_it_never_solved() {
    let mut lab = Lab::new(Rules::NORMAL);
    (1..=21).for_each(|spots| _ = lab.outcome(&Position::start(spots)));
    let work = lab.searcher.work();
    assert!(work < 600_000, "{work}");
}
