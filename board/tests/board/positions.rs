//! Boards against the solver's positions.

use std::collections::BTreeSet;

use sprouts_board::{Board, Drawing, Game, LoadError, svg};
use sprouts_game::{Corner, Position, Rules};

use crate::{all_rules, audit, random_boards};

fn plain(position: &Position, rules: Rules) -> Position {
    position.spelt_out(rules).canonical()
}

#[test]
fn the_turns_of_a_board_reach_exactly_the_children_of_its_position() {
    for (seed, rules) in (0..).zip(all_rules()) {
        for board in (2..=5).flat_map(|spots| random_boards(rules, spots, seed)) {
            let reached = board
                .turns()
                .map(|turn| plain(&board.after(&turn).position(), rules));
            let children = board.position().children(rules);
            let children = children.iter().map(|child| plain(child, rules));
            let (reached, children): (BTreeSet<_>, BTreeSet<_>) =
                (reached.collect(), children.collect());
            assert_eq!(reached, children, "{rules}: {}", board.position());
            assert_eq!(board.winner().is_some(), children.is_empty());
        }
    }
}

#[test]
fn a_position_is_drawn_so_that_it_reads_back() {
    for (seed, rules) in (0..).zip(all_rules()) {
        for original in random_boards(rules, 6, seed).iter().step_by(2) {
            let position = original.canonical();
            let board = Board::from_position(rules, &position).unwrap();
            assert_eq!(board.canonical(), position, "{rules}");
            let drawing = Drawing::of(board).unwrap();
            audit::assert_no_crossing(&drawing);
            assert_eq!(
                audit::position(&drawing, false),
                position,
                "{rules}: {position}"
            );
        }
    }
}

#[test]
fn a_game_from_a_position_plays_out_and_has_a_record_that_loads() {
    for text in [
        "0.2ABC|0.1ab1bc2ca.ACB+12.AB|AB",
        "2AB|2AB",
        "1222A.B21|2A|2B",
    ] {
        let mut game = Game::load(text, Rules::NORMAL).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        while let Some(turn) = game.board().random_turn(&mut random) {
            game.play(&turn, &mut |_| {}).unwrap();
            assert_eq!(
                audit::position(game.drawing(), false),
                game.board().canonical()
            );
        }
        let again = Game::load(&game.record().to_string(), Rules::NORMAL).unwrap();
        assert_eq!(again.board().winner(), game.board().winner());
    }
}

#[test]
fn a_position_past_the_limit_is_refused_before_it_is_drawn() {
    for text in ["0*111", "200+"] {
        assert!(matches!(
            Game::load(text, Rules::NORMAL),
            Err(LoadError::TooLarge)
        ));
    }
}

#[test]
fn a_drawn_position_can_show_its_letters_in_place_of_numbers() {
    let position: Position = "12+0.AB|1.AB".parse().unwrap();
    let sources = Board::spots_of(Rules::NORMAL, &position).unwrap();
    let label = |number: usize| match sources[number - 1] {
        Some((land, Corner::Letter(letter))) => format!("{land}:{letter}"),
        _ => String::new(),
    };
    let drawing = Drawing::of(Board::from_position(Rules::NORMAL, &position).unwrap()).unwrap();
    let document = svg::document_labelled(&drawing, &label);
    let texts = document.split("</text>").map(|t| t.rsplit('>').next());
    let texts: Vec<&str> = texts.flatten().filter(|t| !t.trim().is_empty()).collect();
    assert_eq!((sources.len(), texts), (6, vec!["1:0", "1:1"]));
}
