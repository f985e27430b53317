//! Lists of starting positions: `12`, `1..20`, `1-20`, `12,15`, `1..`.

use sprouts_game::MAX_SPOTS;

use crate::exit::bad_input;

/// Numbers of spots, in the order asked for.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Spots {
    pub listed: Vec<u16>,
    /// The start of an open range.
    pub onward: Option<u16>,
}

impl Spots {
    pub fn parse(arguments: &[String]) -> anyhow::Result<Self> {
        Self::parse_from(1, arguments)
    }

    /// The values of a family's parameter, which may be 0 and must have an end.
    pub fn counts(text: &str) -> anyhow::Result<Vec<u16>> {
        match Self::parse_from(0, &[text.to_owned()])? {
            Self {
                listed,
                onward: None,
            } => Ok(listed),
            _ => Err(bad_input("the range needs an end, as in 0..20")),
        }
    }

    fn parse_from(least: usize, arguments: &[String]) -> anyhow::Result<Self> {
        let mut spots = Self::default();
        let items = arguments
            .iter()
            .flat_map(|argument| argument.split(','))
            .map(str::trim);
        for item in items.filter(|item| !item.is_empty()) {
            spots
                .add(least, item)
                .map_err(|why| bad_input(format!("cannot read {item:?} as spots: {why}")))?;
        }
        if !arguments.is_empty() && spots == Self::default() {
            return Err(bad_input("no spots are named; write 12, 1..20 or 12,15"));
        }
        Ok(spots)
    }

    fn add(&mut self, least: usize, item: &str) -> Result<(), String> {
        let number = |text| number(least, text);
        let range = ["..=", "..", "-", "–"]
            .into_iter()
            .find_map(|mark| item.split_once(mark));
        let (first, last) = match range {
            Some((first, "")) if item.ends_with("..") => {
                let first = number(first)?;
                self.onward = Some(self.onward.map_or(first, |other| other.min(first)));
                return Ok(());
            }
            Some((first, last)) => (number(first)?, number(last)?),
            None => (number(item)?, number(item)?),
        };
        if first > last {
            return Err("the range runs backward, so it is empty".into());
        }
        let new: Vec<_> = (first..=last)
            .filter(|n| !self.listed.contains(n))
            .collect();
        self.listed.extend(new);
        Ok(())
    }
}

fn number(least: usize, text: &str) -> Result<u16, String> {
    let text = text.trim();
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        let more = if least == 0 {
            ""
        } else {
            " or 1.. (for a position, use --position)"
        };
        return Err(format!("write 12, 1..20, 1-20, 12,15{more}"));
    }
    let within = text
        .parse()
        .ok()
        .filter(|&n| (least..=MAX_SPOTS).contains(&usize::from(n)));
    within.ok_or_else(|| format!("there can be {least} to {MAX_SPOTS} spots"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read_in_order_and_each_number_once() {
        let spots = Spots::parse(&["12, 3..5".into(), "4-6,".into(), "40..".into()]).unwrap();
        assert_eq!(
            spots,
            Spots {
                listed: vec![12, 3, 4, 5, 6],
                onward: Some(40)
            }
        );
    }

    #[test]
    fn what_names_no_game_is_refused() {
        for text in [
            "",
            "0",
            "256",
            "5..3",
            "-3",
            "3-",
            "1.5",
            "0*12",
            "99999999999999999999",
        ] {
            assert!(Spots::parse(&[text.into()]).is_err(), "{text}");
        }
    }
}
