//! The search's constants. They order it and decide nothing.
//!
//! The files beside this one hold their values, as `sprouts tune` writes them. Only their effect on
//! the search gives most of them a meaning.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use sprouts_game::{Rules, Variant};

use crate::vector::exp2;

/// A change to a constant that is large enough to notice, and small enough to do little harm.
#[derive(Clone, Copy)]
enum Stride {
    Plus(f32),
    /// For a constant that must be positive: this many doublings.
    Times(f32),
}

use Stride::{Plus, Times};

macro_rules! constants {
    ($($(#[$about:meta])* $name:ident: $stride:expr,)*) => {
        /// A value for each of the search's constants. As text it has a line `name value` for each.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Tuning {
            $($(#[$about])* pub(crate) $name: f32,)*
        }

        const CONSTANTS: &[(&str, Stride)] = &[$((stringify!($name), $stride),)*];

        impl Tuning {
            fn values(&self) -> [f32; Self::COUNT] {
                [$(self.$name,)*]
            }

            fn of_values([$($name,)*]: [f32; Self::COUNT]) -> Self {
                Self { $($name,)* }
            }
        }
    };
}

constants! {
    /// An option's disproof number doubles this often for each point that its move scored below the
    /// best, for as long as it is open.
    lasting_doubt: Plus(0.07),
    /// And this often again, until the option has been searched.
    first_doubt: Plus(0.1),
    /// No move counts as further below the best than this.
    most_below: Times(0.35),
    /// Moves that score this far below the best are held back until the others have had a try.
    hold_below: Times(0.3),
    /// A move that is held back counts for this much of its parent's proof number.
    held_weight: Times(0.85),
    /// Moves that were held back are made once a node has taken this many children for each of them.
    patience: Times(0.85),
    /// The same for all other unmade moves. A probable repeat may be none, and the only cheap win.
    last_patience: Times(0.85),
    /// By what part the best option's number may pass the second's, which saves switching to and fro.
    lead: Times(0.7),
    /// A node looks its options up again once this many children have been made for each of them.
    staleness: Times(0.85),
    /// What each child that is made under a couple adds to its numbers. Costs have a heavy tail, so a
    /// couple that has taken long is likely to take longer.
    work_proof: Times(0.85),
    work_disproof: Times(0.85),
    /// The estimates of large lands run far ahead of the children that they take, and work would count
    /// for nothing beside them if its weight did not grow too, by this power of the estimate.
    work_growth: Plus(0.12),
    /// Each million children make all of a couple's work weigh this much more again. An option that
    /// merely looked easy is then left before it has taken most of a long run.
    work_surcharge: Plus(0.3),
    /// A searched couple's disproof number doubles this often, and this often again for each doubling
    /// of its open options, and of that number over the price of its best option.
    outlook_base: Plus(0.6),
    outlook_per_option: Plus(0.25),
    outlook_per_ratio: Plus(0.08),
    /// Half of that is believed after this many thousand children.
    outlook_work: Times(0.85),
    /// What the effort of finding a smaller land's nimber adds to a sum's numbers. A sum is a poor
    /// candidate for a loss, since that nimber is wasted if the sum turns out to be won.
    sum_proof: Times(0.85),
    sum_disproof: Times(0.85),
    /// That effort competes with options as large as the last land, so its weight grows by this power
    /// of that land's estimate. Else a small land with a high nimber could hold the search for ever.
    sum_growth: Plus(0.12),
    /// By what part the search for that nimber may overrun its limit, which saves coming back to it often.
    overrun: Times(0.7),
    /// A land's size: see [`Bulk`](crate::bulk::Bulk).
    per_breadth: Plus(0.2),
    per_isolated: Plus(0.06),
    per_corner: Plus(0.06),
    per_stray: Plus(0.08),
    per_pile: Plus(0.2),
    per_even_pile: Plus(0.2),
    per_one: Plus(0.15),
    per_inner: Plus(0.15),
    per_longest: Plus(0.08),
    per_boundary: Plus(0.12),
    per_region: Plus(0.15),
    heap_1: Plus(0.3),
    heap_2: Plus(0.4),
    heap_3: Plus(0.5),
    heap_4: Plus(0.8),
    heap_5: Plus(0.8),
    heap_growth: Plus(0.03),
    /// A fresh couple's numbers, from its size.
    proof_base: Plus(0.6),
    proof_per_size: Plus(0.05),
    proof_per_heap: Plus(0.2),
    proof_per_breadth: Plus(0.15),
    disproof_base: Plus(0.4),
    disproof_per_size: Plus(0.05),
}

/// No constant is further from zero, and none that must be positive is nearer than its inverse. That
/// keeps every number of the search finite.
const LARGEST: f32 = 1000.0;

/// Text that does not give each constant one value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTuning {
    /// A line is not a constant's name and a number.
    #[error("line {0} is not the name of a constant and then a number")]
    Line(usize),
    /// A value is too large, or is not positive and must be.
    #[error("the value of {0} is out of its range")]
    Range(&'static str),
    /// A constant has no line, or several.
    #[error("there must be exactly one line for {0}")]
    Count(&'static str),
}

impl Tuning {
    pub(crate) const COUNT: usize = CONSTANTS.len();

    /// The constants that ship for a rule set. A model's scores bear more trust than those that are
    /// learnt during the search, so normal Sprouts has a set for each.
    pub(crate) fn builtin(rules: Rules, has_model: bool) -> Self {
        static BUILTIN: LazyLock<[Tuning; 4]> = LazyLock::new(|| {
            let files = [
                include_str!("normal.txt"),
                include_str!("unguided.txt"),
                include_str!("misere.txt"),
                include_str!("variants.txt"),
            ];
            files.map(|text| text.parse().expect("the built-in constants are sound"))
        });
        let [normal, unguided, misere, variants] = &*BUILTIN;
        let is_sprouts = rules.variant == Variant::Sprouts && rules.is_on_sphere();
        *match (is_sprouts, rules.misere, has_model) {
            (true, false, true) => normal,
            (true, false, false) => unguided,
            (true, true, _) => misere,
            (false, ..) => variants,
        }
    }

    /// These constants, each moved by so many of its strides.
    pub(crate) fn moved(&self, strides: [f32; Self::COUNT]) -> Self {
        let values = self.values();
        Self::of_values(std::array::from_fn(|at| {
            let (value, stride) = (values[at], CONSTANTS[at].1);
            stride.confine(match stride {
                Plus(step) => value + step * strides[at],
                Times(step) => value * exp2(step * strides[at]),
            })
        }))
    }
}

impl Stride {
    fn confine(self, value: f32) -> f32 {
        match self {
            Plus(_) => value.clamp(-LARGEST, LARGEST),
            Times(_) => value.clamp(1.0 / LARGEST, LARGEST),
        }
    }
}

impl FromStr for Tuning {
    type Err = BadTuning;

    fn from_str(text: &str) -> Result<Self, BadTuning> {
        let mut values = [None; Self::COUNT];
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.split('#').next().unwrap_or_default();
            let entry = match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => continue,
                [name, value] => {
                    (CONSTANTS.iter().position(|it| it.0 == name)).zip(value.parse::<f32>().ok())
                }
                _ => None,
            };
            let (at, value) = entry.ok_or(BadTuning::Line(number))?;
            let (name, stride) = CONSTANTS[at];
            if stride.confine(value) != value {
                return Err(BadTuning::Range(name));
            }
            if values[at].replace(value).is_some() {
                return Err(BadTuning::Count(name));
            }
        }
        match values.iter().position(Option::is_none) {
            Some(at) => Err(BadTuning::Count(CONSTANTS[at].0)),
            None => Ok(Self::of_values(values.map(Option::unwrap_or_default))),
        }
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = CONSTANTS.iter().zip(self.values());
        lines.try_for_each(|((name, _), value)| writeln!(f, "{name} {value:.3}"))
    }
}
