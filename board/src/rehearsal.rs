//! A turn that is played on a copy of the game, to be shown before it is made.
//!
//! A line that is squeezed into a drawing at rest can be too small to see or to follow. So the
//! turn is played in full, and the present drawing takes the shape that the copy relaxed into.

use crate::drawing::Drawing;
use crate::game::Game;
use crate::geometry::NoRoute;
use crate::moves::Turn;
use crate::record::Written;

/// A game one turn ahead of another.
#[derive(Clone, Debug)]
pub struct Rehearsal {
    ahead: Game,
}

impl Rehearsal {
    /// Plays a turn on a copy of `game`, and makes room for it in `game`'s own drawing.
    pub fn of(
        game: &mut Game,
        turn: &Turn,
        watch: &mut dyn FnMut(&Drawing),
    ) -> Result<Self, NoRoute> {
        let (rehearsal, played) = Self::run(game, watch, |ahead, watch| ahead.play(turn, watch));
        played.map(|()| rehearsal)
    }

    /// The same for the end of a turn: whether its curve gets a spot.
    pub fn of_spot(game: &mut Game, spot: bool, watch: &mut dyn FnMut(&Drawing)) -> Self {
        let (rehearsal, ()) = Self::run(game, watch, |ahead, watch| match spot {
            true => ahead.add_spot(None, watch),
            false => ahead.leave_bare(watch),
        });
        rehearsal
    }

    fn run<T>(
        game: &mut Game,
        watch: &mut dyn FnMut(&Drawing),
        play: impl FnOnce(&mut Game, &mut dyn FnMut(&Drawing)) -> T,
    ) -> (Self, T) {
        let (mut ahead, present) = (game.clone(), game.drawing_mut());
        let result = play(&mut ahead, &mut |later| {
            present.take_shape_of(later);
            watch(present);
        });
        (Self { ahead }, result)
    }

    /// The drawing after the turn.
    pub fn drawing(&self) -> &Drawing {
        self.ahead.drawing()
    }

    /// The curve, as the record will have it.
    pub fn written(&self) -> Written {
        let last = self.ahead.record().moves.pop();
        last.expect("a turn draws a curve")
    }

    /// The game after the turn.
    pub fn into_game(self) -> Game {
        self.ahead
    }
}
