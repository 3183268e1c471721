//! Which earlier test leaves the state that a finding needs. The trace cannot say, since what only the runner's
//! thread touched is not in it, so tests are run to find out.

use std::time::{Duration, Instant};

/// For one finding.
const BUDGET: Duration = Duration::from_secs(120);

/// Searches the tests that ran before `test`. `shows` runs some within a time, and gives the run if it has the finding.
/// An error completes the sentence "It did not show again with its test alone".
pub fn search<Run>(
    suite: &[String],
    test: &String,
    deadline: Option<Instant>,
    shows: impl Fn(&[String], Duration) -> Option<Run>,
) -> Result<Run, &'static str> {
    let earlier = &suite[..suite.iter().position(|other| other == test).unwrap_or(0)];
    let deadline = deadline.into_iter().fold(Instant::now() + BUDGET, Instant::min);
    let time_left = || deadline.checked_duration_since(Instant::now());
    let after = |others: &[String]| shows(&[others, std::slice::from_ref(test)].concat(), time_left()?);

    // The nearest are the likeliest and the cheapest, so the list grows backwards.
    let lengths = (1..=earlier.len())
        .filter(|&length| length == earlier.len() || length.is_power_of_two() && length.ilog2() % 2 == 0);
    let found = lengths.map(|length| &earlier[earlier.len() - length..]).find_map(|last| Some((last, after(last)?)));
    let (mut needed, mut run) = found.ok_or(match time_left() {
        _ if earlier.is_empty() => "so it depends on a path that the test takes only now and then",
        Some(_) => "nor after the tests that ran before it",
        None => "and there was no time to try all the tests that ran before it",
    })?;
    while needed.len() > 1 {
        let (first, second) = needed.split_at(needed.len() / 2);
        // Two tests that matter may lie in different halves.
        let quarter = needed.len().div_ceil(4);
        let parts = [first, second, &needed[quarter..], &needed[..needed.len() - quarter]];
        let Some(part) = parts.into_iter().find_map(|part| Some((part, after(part)?))) else { break };
        (needed, run) = part;
    }
    Ok(run)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needing(wanted: &[usize]) -> Result<Vec<String>, &'static str> {
        let suite: Vec<_> = (0..100).map(|number| number.to_string()).collect();
        let has_all = |tests: &[String]| wanted.iter().all(|number| tests.contains(&number.to_string()));
        search(&suite, &suite[90], None, |tests, _| has_all(tests).then(|| tests.to_vec()))
    }

    #[test]
    fn the_one_test_that_matters_is_found() {
        for number in [0, 17, 88, 89] {
            assert_eq!(needing(&[number]), Ok(vec![number.to_string(), "90".to_owned()]));
        }
    }

    #[test]
    fn two_that_matter_both_stay() {
        assert_eq!(needing(&[3, 5]).unwrap(), ["3", "4", "5", "90"]);
    }

    #[test]
    fn a_later_test_is_not_tried() {
        assert_eq!(needing(&[95]), Err("nor after the tests that ran before it"));
    }
}
