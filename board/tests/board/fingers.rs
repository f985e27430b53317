//! Whether moves can be seen and drawn on a phone.

use sprouts_board::{Drawing, Game, Path, Point, Rehearsal, Turn};
use sprouts_game::{Rules, Variant};

use crate::{all_rules, audit};

/// A screen pixel in the drawing's units, on a board 363 pixels wide.
const PIXEL: f64 = 1000.0 / 363.0;
/// How far the finger wanders from the curve that it means, in pixels.
const WOBBLE: f64 = 6.0;
/// The page's snapping distance for a finger, in pixels.
const REACH: f64 = 24.0;

/// The points of the curve that a drawing has gained, whether or not a spot has divided it.
fn new_curve(before: &Drawing, after: &Drawing) -> Vec<Point> {
    let (sketch, known) = (after.sketch(), before.sketch());
    let first = &sketch.lines[known.lines.len()];
    let mut points = sketch.points(first);
    if first.ends[1] >= known.vertices.len() {
        points.extend(&sketch.points(&sketch.lines[known.lines.len() + 1])[1..]);
    }
    points
}

/// The trail of a finger that follows some points, wandering to either side.
fn shaky(points: &[Point], pixel: f64, random: &mut fastrand::Rng) -> Vec<Point> {
    let (mut trail, mut phases) = (Vec::new(), [random.f64() * 7.0, random.f64() * 7.0]);
    for pair in points.windows(2) {
        let steps = (pair[0].distance(pair[1]) / (2.0 * pixel)).ceil();
        for step in 1..=steps as usize {
            phases = [phases[0] + 0.13, phases[1] + 0.09];
            let aside = Point::new(phases[0].sin(), phases[1].sin()) * (WOBBLE * pixel);
            let Point { x, y } = pair[0].towards(pair[1], step as f64 / steps) + aside;
            trail.push(Point::new(x.clamp(4.0, 996.0), y.clamp(4.0, 996.0)));
        }
    }
    trail.insert(0, trail[0] + (points[0] - points[1]).unit() * (2.0 * pixel));
    trail
}

/// The least zoom at which a shaky finger that follows a routed line makes its move.
fn zoom_needed(drawing: &Drawing, path: Path, random: &mut fastrand::Rng) -> Option<u8> {
    let drawn = drawing.with_routed(path);
    let points = new_curve(drawing, &drawn);
    [1, 2, 4, 8].into_iter().find(|&zoom| {
        let pixel = PIXEL / f64::from(zoom);
        let traced = drawing.trace(&shaky(&points, pixel, random), REACH * pixel);
        traced
            .is_ok_and(|path| drawing.board().drawn(path.curve()).shape() == drawn.board().shape())
    })
}

/// How far a curve gets from its start, in spot radii.
fn extent(drawing: &Drawing, points: &[Point]) -> f64 {
    let furthest = points.iter().map(|point| point.distance(points[0]));
    furthest.fold(0.0, f64::max) / drawing.spot_radius()
}

/// Plays random games, and shows `visit` the game before each curve, with the turn to come.
fn each_turn(seeds: std::ops::Range<u64>, most_spots: usize, mut visit: impl FnMut(&Game, &Turn)) {
    let all = all_rules();
    for seed in seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut game = Game::new(all[seed as usize % all.len()], random.usize(2..=most_spots));
        while let Some(turn) = game.board().random_turn(&mut random) {
            visit(&game, &turn);
            game.play(&turn, &mut |_| {}).unwrap();
        }
    }
}

/// How many random legal moves need each zoom, from 1 to 8, and how many cannot be drawn at all.
fn zooms(seeds: std::ops::Range<u64>, most_spots: usize) -> [usize; 5] {
    let (mut counts, mut random) = ([0; 5], fastrand::Rng::with_seed(0));
    each_turn(seeds, most_spots, |game, turn| {
        let mut drawing = game.drawing().clone();
        if turn.spot_before {
            drawing.add_spot(None);
        }
        let path = drawing.route(&turn.curve, None).unwrap();
        let zoom = zoom_needed(&drawing, path, &mut random);
        counts[zoom.map_or(4, |zoom| zoom.ilog2() as usize)] += 1;
    });
    counts
}

#[test]
fn a_shaky_finger_draws_any_move_on_a_phone_and_most_without_zooming() {
    let counts = zooms(0..24, 8);
    let all: usize = counts.iter().sum();
    assert!(all > 200 && counts[4] == 0, "{counts:?}");
    assert!(counts[0] * 100 > all * 90, "{counts:?}");
}

#[test]
#[ignore = "takes minutes: cargo test -p sprouts-board finger -- --ignored --nocapture"]
fn a_shaky_finger_draws_the_moves_of_games_of_up_to_twenty_spots() {
    for (games, spots) in [(120, 8), (48, 20)] {
        let counts = zooms(0..games, spots);
        println!("up to {spots} spots: moves that need zoom 1, 2, 4, 8, more: {counts:?}");
    }
}

#[test]
fn a_rehearsed_turn_is_large_enough_to_see_and_is_named_as_it_will_be_recorded() {
    each_turn(0..24, 7, |game, turn| {
        let mut game = game.clone();
        let before = game.board().clone();
        let rehearsal = Rehearsal::of(&mut game, turn, &mut |_| {}).unwrap();
        audit::assert_no_crossing(game.drawing());
        assert_eq!(audit::position(game.drawing(), true), before.canonical());
        if turn.spot_before {
            return;
        }
        let points = new_curve(game.drawing(), rehearsal.drawing());
        let size = extent(game.drawing(), &points);
        assert!(
            size > 2.0,
            "{size} radii: {} {}",
            game.record(),
            rehearsal.written()
        );
        let path = game.drawing().trace(&points, 10.0).unwrap();
        game.add_traced(path, &mut |_| {});
        if turn.spot_after {
            game.add_spot(None, &mut |_| {});
        } else if game.board().is_mid_turn() {
            game.leave_bare(&mut |_| {});
        }
        assert_eq!(game.record().moves.pop(), Some(rehearsal.written()));
        assert_eq!(game.board().canonical(), before.after(turn).canonical());
    });
}

#[test]
fn a_picked_loop_in_a_crowded_region_is_larger_than_its_spot() {
    let record = "7+ 5(8)2 5(9)5[1] 2(10)7 8(11)2[3,7,9,10] 3(12)3 9(13)10[7] 1(14)1 1(15)14 \
                  4(16)4 4(17)16 3(18@11)12 13(19)7 7(20)19";
    let game = Game::load(record, Rules::NORMAL).unwrap();
    let drawing = game.drawing();
    for way in drawing.ways(5, 5) {
        let drawn = drawing.with_routed(drawing.route_way(&way, &[]).unwrap());
        let size = extent(drawing, &new_curve(drawing, &drawn));
        assert!(size > 3.0, "{size} radii");
    }
}

#[test]
fn every_arm_of_a_new_cross_stands_clear_of_its_centre() {
    for crosses in [1, 5, 20] {
        let drawing = Drawing::start(Rules::new(Variant::Brussels, false), crosses);
        for arm in &drawing.sketch().lines {
            let size = extent(&drawing, &drawing.sketch().points(arm));
            assert!(size > 1.3, "{size} radii with {crosses} crosses");
        }
    }
}
