//! Auditing: searching again for what another source claimed.

use sprouts_game::{Outcome, Rules};
use sprouts_proto::ending::Result as Said;
use sprouts_proto::facts::Assertion;
use sprouts_proto::{Audit, Audited, Nothing};
use sprouts_search::{Answer, Limits, Searcher, Subject, Task};

use crate::stint::Stint;

/// Finds the first false claim, unless that takes too much work.
pub fn audit(searcher: &mut Searcher, rules: Rules, job: &Audit, stint: &mut Stint) -> Said {
    let claims = job.claims.iter().flat_map(|claims| claims.assertions());
    for (place, assertion) in (0..).zip(claims) {
        let subject = match assertion {
            Assertion::Fact(fact, holds) => Subject::of_fact(rules, fact.key, fact.nimber, holds),
            Assertion::Task(task, lost) => Subject::of_task(rules, &Task(task.to_vec()), lost),
        };
        // Nothing can have been built on a claim about no position.
        let Some(subject) = subject else { continue };
        let limits = Limits {
            work: job.work.saturating_sub(stint.work),
            ..Limits::NONE
        };
        let task = Task::root(rules, &subject.position, subject.heap);
        let audited = match searcher.search(&task, limits, &mut |pulse| stint.pulse(pulse)) {
            Ok(Answer::Solved(outcome)) if (outcome == Outcome::Loss) == subject.is_lost => {
                continue;
            }
            Ok(Answer::Solved(_)) => Audited {
                false_claim: Some(place),
                is_unfinished: false,
            },
            _ if stint.must_stop() => return Said::Returned(Nothing {}),
            _ => Audited {
                false_claim: None,
                is_unfinished: true,
            },
        };
        return Said::Audited(audited);
    }
    Said::Audited(Audited::default())
}
