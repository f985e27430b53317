//! Ways in which a worker's reports can be false.

use sprouts_proto::ending::Result as Said;
use sprouts_proto::facts::{self, FactRef};
use sprouts_proto::{Fragment, Report};

/// What a lying worker does to its reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lie {
    /// It changes nimbers.
    Facts,
    /// It swaps wins and losses.
    Verdicts,
    /// It cuts lines out of its fragments, and passes whatever it is asked to check.
    Forgery,
    /// It rejects valid fragments.
    Rejections,
    /// It calls true goals false.
    Refutations,
}

impl Lie {
    /// Every kind.
    pub const ALL: [Self; 5] = [
        Self::Facts,
        Self::Verdicts,
        Self::Forgery,
        Self::Rejections,
        Self::Refutations,
    ];

    /// Falsifies a report, if this kind of lie fits it.
    pub fn tell(self, report: &mut Report) {
        let said = report.ending.as_mut().and_then(|it| it.result.as_mut());
        match (self, said) {
            (Self::Facts, _) => {
                for news in &mut report.news {
                    let changed = facts::unpack(&news.affirmed).map(|fact| FactRef {
                        nimber: fact.nimber ^ 1,
                        ..fact
                    });
                    news.affirmed = facts::pack(changed).into();
                }
            }
            (Self::Verdicts, Some(Said::Verdict(verdict))) => verdict.is_lost ^= true,
            (Self::Forgery, Some(Said::Certified(certified))) => {
                certified.fragment.iter_mut().for_each(forge)
            }
            (Self::Forgery, Some(Said::Checked(checked))) => checked.fault = None,
            (Self::Rejections, Some(Said::Checked(checked))) => {
                checked.fault = Some("it looks wrong".into())
            }
            (Self::Refutations, Some(Said::Certified(certified))) => {
                (certified.fragment, certified.done, certified.is_refuted) = (None, 0, true);
            }
            _ => {}
        }
    }
}

fn forge(fragment: &mut Fragment) {
    let text = zstd::decode_all(&fragment.text[..]).expect("the worker compressed it");
    let kept: Vec<_> = text
        .split_inclusive(|&byte| byte == b'\n')
        .filter(|line| !line.starts_with(b"not "))
        .collect();
    fragment.text = zstd::encode_all(&kept.concat()[..], 1)
        .expect("memory can be written")
        .into();
}
