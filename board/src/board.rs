//! A game in progress, with numbered spots and without coordinates.

use std::fmt;

use serde::{Deserialize, Serialize};
use sprouts_game::{Rules, Variant};

use crate::map::{Boundary, Curve, Map, Site};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// Draws the first curve.
    First,
    /// Draws the second curve.
    Second,
}

impl Player {
    /// The other player.
    pub fn opponent(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// What a vertex of the map is in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A numbered spot.
    Spot(usize),
    /// The centre of a numbered cross.
    Cross(usize),
    /// The end of an arm: the number of its cross, and its place there.
    Arm(usize, u8),
    /// A dead junction that only holds together a drawing made from a position.
    Knot,
}

impl Role {
    /// The number that records use.
    pub fn number(self) -> Option<usize> {
        match self {
            Self::Spot(number) | Self::Cross(number) | Self::Arm(number, _) => Some(number),
            Self::Knot => None,
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Spot(number) | Self::Cross(number) => write!(f, "{number}"),
            Self::Arm(number, arm) => write!(f, "{number}{}", char::from(b'a' + arm)),
            Self::Knot => Ok(()),
        }
    }
}

/// What the game waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A curve.
    Curve,
    /// The spot on the last curve, which must be made.
    Spot,
    /// The choice whether the last curve gets a spot.
    Choice,
    /// Nothing: no move is left.
    Over,
}

/// A drawn game up to deformation, with its dead spots and lines.
///
/// Under every rule set a curve is first [drawn](Self::draw) and then [settled](Self::settle),
/// with or without a spot. The rules differ in who decides that, and in what a spot is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    rules: Rules,
    map: Map,
    roles: Vec<Role>,
    lives: Vec<u8>,
    /// The edge of the last curve, until it is settled.
    pending: Option<usize>,
    curves: usize,
}

impl Board {
    /// The start of a game with `spots` spots, or crosses.
    pub fn start(rules: Rules, spots: usize) -> Self {
        let mut board = Self::assemble(rules, Map::default(), Vec::new(), None);
        for number in 1..=spots {
            let centre = board.map.add_vertex(0);
            if board.has_crosses() {
                board.describe(Role::Cross(number), 0);
                (0..4).for_each(|arm| board.add_arm(centre, arm, usize::from(arm.max(1) - 1)));
            } else {
                board.describe(Role::Spot(number), rules.max_degree);
            }
        }
        board
    }

    /// A board on a finished map, given each vertex's role and lives.
    pub(crate) fn assemble(
        rules: Rules,
        map: Map,
        vertices: Vec<(Role, u8)>,
        pending: Option<usize>,
    ) -> Self {
        let (roles, lives) = vertices.into_iter().unzip();
        Self {
            rules,
            map,
            roles,
            lives,
            pending,
            curves: 0,
        }
    }

    fn describe(&mut self, role: Role, lives: u8) {
        self.roles.push(role);
        self.lives.push(lives);
    }

    fn add_arm(&mut self, vertex: usize, arm: u8, slot: usize) {
        self.map.add_leaf(Site { vertex, slot });
        let number = self.roles[vertex].number().expect("a cross has a number");
        self.describe(Role::Arm(number, arm), 1);
    }

    /// The rule set.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The lines and regions.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// What a vertex is.
    pub fn role(&self, vertex: usize) -> Role {
        self.roles[vertex]
    }

    /// How many more curve ends a vertex can take.
    pub fn lives(&self, vertex: usize) -> u8 {
        self.lives[vertex]
    }

    /// The edge of the last curve, while it is open whether it gets a spot.
    pub fn pending(&self) -> Option<usize> {
        self.pending
    }

    /// How many curves have been drawn.
    pub fn curves_drawn(&self) -> usize {
        self.curves
    }

    /// The number that the next spot will get.
    pub fn next_number(&self) -> usize {
        let numbers = self.roles.iter().filter_map(|role| role.number());
        numbers.max().unwrap_or(0) + 1
    }

    /// Whether spots are crosses.
    pub fn has_crosses(&self) -> bool {
        self.rules.variant.has_crosses()
    }

    /// Whether a curve may be left without a spot.
    pub fn spots_are_optional(&self) -> bool {
        !matches!(self.rules.variant, Variant::Sprouts | Variant::Brussels)
    }

    /// Whether the spot on a curve is for the next player to decide.
    pub fn opponent_settles(&self) -> bool {
        self.rules.variant == Variant::Sprouts99
    }

    /// Whether a player has drawn a curve and has yet to decide on its spot.
    pub fn is_mid_turn(&self) -> bool {
        self.pending.is_some() && !self.opponent_settles()
    }

    /// The sites of a boundary at which a curve can end.
    pub fn live_sites(&self, boundary: &Boundary) -> Vec<Site> {
        let sites = boundary.sites.iter().copied();
        sites.filter(|site| self.lives[site.vertex] > 0).collect()
    }

    /// The lives that a region can reach. A spot that it meets twice counts once.
    pub fn lives_in(&self, region: &[Boundary]) -> usize {
        let sites = region.iter().flat_map(|boundary| &boundary.sites);
        let mut vertices: Vec<usize> = sites.map(|site| site.vertex).collect();
        vertices.sort_unstable();
        vertices.dedup();
        vertices.iter().map(|&v| usize::from(self.lives[v])).sum()
    }

    /// Whether a curve can be drawn without adding a spot first.
    pub fn can_draw(&self) -> bool {
        let regions = self.map.regions();
        regions.iter().any(|region| self.lives_in(region) >= 2)
    }

    /// Whether a curve can run between two sites.
    pub fn can_join(&self, from: Site, to: Site) -> bool {
        let needed = if from.vertex == to.vertex { 2 } else { 1 };
        self.lives[from.vertex].min(self.lives[to.vertex]) >= needed
            && self.map.region_at(from) == self.map.region_at(to)
    }

    /// Whether the pending curve may be settled in this way.
    pub fn can_settle(&self, spot: bool) -> bool {
        match self.pending {
            None => false,
            // A turn of Sprouts99 always goes on to draw a curve.
            Some(_) if self.opponent_settles() => self.settled(spot).can_draw(),
            Some(_) => spot || self.spots_are_optional(),
        }
    }

    /// What the game waits for.
    pub fn phase(&self) -> Phase {
        match (self.can_settle(true), self.can_settle(false)) {
            (true, true) => Phase::Choice,
            (true, false) => Phase::Spot,
            _ if self.can_draw() => Phase::Curve,
            _ => Phase::Over,
        }
    }

    /// The player who acts next, or would if there were a move.
    pub fn to_act(&self) -> Player {
        match (self.curves + usize::from(self.is_mid_turn())) % 2 {
            0 => Player::First,
            _ => Player::Second,
        }
    }

    /// Who has won, once the game is over.
    pub fn winner(&self) -> Option<Player> {
        let stuck = self.to_act();
        let winner = if self.rules.misere {
            stuck
        } else {
            stuck.opponent()
        };
        (self.phase() == Phase::Over).then_some(winner)
    }

    /// Draws a curve, whose ends must pass [`Self::can_join`]. A pending curve stays bare.
    pub fn draw(&mut self, curve: &Curve) {
        assert!(self.can_join(curve.from, curve.to), "the curve is legal");
        let edge = self.map.add_edge(curve);
        self.lives[curve.from.vertex] -= 1;
        self.lives[curve.to.vertex] -= 1;
        self.curves += 1;
        // A spot that is born without a life changes nothing, so it is not offered.
        self.pending = (self.rules.max_degree > 2).then_some(edge);
    }

    /// Gives the pending curve its spot or stroke, or leaves it bare for good.
    pub fn settle(&mut self, spot: bool) {
        let Some(edge) = self.pending.take().filter(|_| spot) else {
            return;
        };
        let number = self.next_number();
        let centre = self.map.subdivide(edge);
        if self.has_crosses() {
            self.describe(Role::Cross(number), 0);
            self.add_arm(centre, 0, 0);
            self.add_arm(centre, 1, 2);
        } else {
            self.describe(Role::Spot(number), self.rules.max_degree - 2);
        }
    }

    /// The board after a curve.
    pub fn drawn(&self, curve: &Curve) -> Self {
        let mut board = self.clone();
        board.draw(curve);
        board
    }

    /// The board after settling its pending curve.
    pub fn settled(&self, spot: bool) -> Self {
        let mut board = self.clone();
        board.settle(spot);
        board
    }
}
