//! `racewit keep`: from a finding to the file that `@Replay` forces.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use racewit_analyzer::Control;
use racewit_report::{Finding, Status, Subject};
use racewit_trace::Kind;
use racewit_trace::junit::test_name;
use racewit_trace::recorded::Grain;
use racewit_trace::witness::{Plan, Rerun, StoredWitness, Witness};

use crate::analysis::Analyst;
use crate::confirm::{TestConfirmer, Trial};
use crate::folder::{Folder, load_finding, write_whole};
use crate::junit::{Concern, Suite};
use crate::options::{Checks, DEFAULT_OUT, Judging};
use crate::{console, exit, inputs, interrupt};

/// The less a plan forces, the more it may owe to luck, so it has to do the same this many times.
const REPLAYS: usize = 2;

#[derive(Args)]
pub struct Keep {
    /// The name that @Replay will give
    #[arg(value_parser = name)]
    name: String,
    /// A finding's id or witness file [default: the most urgent finding]
    #[arg(long, value_name = "ID|FILE")]
    finding: Option<PathBuf>,
    /// Run this test again, such as CartTest.adds, and store its most urgent finding
    #[arg(long, value_name = "NAME", conflicts_with = "finding")]
    test: Option<String>,
    /// The output folder of the tests' last run
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    results: PathBuf,
    /// The tests' resources, which get racewit/NAME.json [default: src/test/resources where the test ran]
    #[arg(long, value_name = "DIR")]
    resources: Option<PathBuf>,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    judging: Judging,
}

impl Keep {
    pub fn execute(self) -> Result<u8> {
        ensure!(self.results.is_dir(), "there are no results in {}; run the tests first", self.results.display());
        let (judge, workspace) = (&self.judging.load()?, &Folder::open(&self.results, &[])?.workspace()?);
        interrupt::keep_results();
        let (suite, tests, chosen) = self.choose()?;
        let checks = &chosen.as_ref().map_or(self.checks.clone(), |finding| self.checks.for_kind(finding.kind));
        let confirmer = TestConfirmer { analyst: &Analyst { checks, workspace }, judge, hang_after: None };
        let shows = |trial: &Trial| chosen.as_ref().map_or(!trial.report.findings.is_empty(), |it| trial.has(it));
        let mut trial = confirmer.record_until(&suite, &tests, shows).context("cannot record the finding again")?;
        let test = tests.last().context("the witness names no test")?;
        judge.judge(&mut trial.report);
        let finding = chosen.or_else(|| trial.report.findings.first().cloned()).with_context(|| {
            format!("{} has no finding now: make it reach the bug again, or remove its @Replay", test_name(test))
        })?;

        let stored = shortest(&confirmer, &trial, &finding, test, plans(&trial, &finding, checks)?)?;
        let resources = self.resources.unwrap_or_else(|| suite.journal.launch.folder.join("src/test/resources"));
        let (folder, file) = (resources.join("racewit"), format!("{}.json", self.name));
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        write_whole(&folder.join(&file), |out| out.write_all(stored.to_json().as_bytes()))?;
        console::note(&format!("Wrote {}: {}.", folder.join(file).display(), finding.title()));
        console::note(&format!("Put @Replay(\"{}\") on {}, and commit both.", self.name, test_name(test)));
        if tests.len() > 1 {
            console::note("The finding needs what an earlier test sets up. Move that into this test.");
        }
        Ok(exit::CLEAN)
    }

    /// The tests to run, and the finding unless it is for them to show.
    fn choose(&self) -> Result<(Suite, Vec<String>, Option<Finding>)> {
        if let Some(name) = &self.test {
            return Suite::with_test(&self.results, name).map(|(suite, id)| (suite, vec![id], None));
        }
        let finding = load_finding(&self.results, self.finding.as_deref())?;
        ensure!(
            finding.kind != Kind::Failure && finding.inputs.is_empty(),
            "a stored witness has no inputs, and this finding needs a whole explored run; guard it with \
             @RaceFree(explore = RUNS)"
        );
        let witness =
            Witness::read(finding.witness.as_ref()).with_context(|| format!("cannot use {}", finding.witness))?;
        let Rerun { journal, tests } = witness.rerun.with_context(|| format!("{} is in no JUnit test", finding.id))?;
        Ok((Suite::open(&journal)?, tests, Some(finding)))
    }
}

/// The plans that lead to a finding, those that force least first. The last is the finding's own.
fn plans(trial: &Trial, finding: &Finding, checks: &Checks) -> Result<Vec<Plan>> {
    let subject = inputs::open(&trial.trace)?;
    let analysis = racewit_analyzer::analyze(subject.trace(), &checks.options(|_| false), &Control::default());
    let described = racewit_report::describe(&subject, &analysis)?.findings;
    let proved = described.iter().zip(&analysis.findings).find(|(it, _)| it.key() == finding.key());
    let mut plans = Vec::new();
    if let (Subject::Recorded(recording), Some((_, proved))) = (&subject, proved) {
        // Any other kind of finding lies in what comes before the threads meet.
        let grains =
            [Grain::Meeting, Grain::Coarse, Grain::Fine].into_iter().skip(usize::from(proved.kind != Kind::Race));
        plans.extend(grains.map(|grain| recording.plan_of_grain(grain, proved.kind, &proved.events, &proved.schedule)));
    }
    plans.extend(Witness::read(finding.witness.as_ref())?.plan);
    Ok(plans)
}

/// The first plan and order that do as much harm as the finding is known to, or else that come nearest.
fn shortest(
    confirmer: &TestConfirmer,
    trial: &Trial,
    finding: &Finding,
    test: &str,
    plans: Vec<Plan>,
) -> Result<StoredWitness> {
    let methods = Concern::methods_of(finding, test);
    let store = |plan: &Plan| StoredWitness::new(finding.kind, finding.variable.clone(), methods.clone(), plan, test);
    let mut candidates: Vec<StoredWitness> = Vec::new();
    for plan in plans {
        let swapped = Plan { goal: plan.goal.iter().rev().copied().collect(), ..plan.clone() };
        let orders = (finding.kind == Kind::Race).then_some(swapped).into_iter().chain([plan]);
        let fresh: Vec<_> = orders.map(|plan| store(&plan)).filter(|it| !candidates.contains(it)).collect();
        candidates.extend(fresh);
    }
    let wanted = if finding.status == Some(Status::Reproduced) { Status::Reproduced } else { Status::Fails };
    let (mut reached, mut refusal) = (None, String::new());
    for candidate in candidates {
        let (witness, mut mildest) = (candidate.for_test(test)?, Status::Fails);
        for _ in 0..REPLAYS {
            if mildest <= wanted {
                let verdict = confirmer.replay(trial, &witness)?;
                ensure!(!interrupt::stopped_work(), "nothing is stored, as the command was interrupted");
                (mildest, refusal) = (mildest.max(verdict.status), verdict.confirmation.summary);
            }
        }
        if mildest <= wanted {
            return Ok(candidate);
        }
        reached = reached.or((mildest == Status::Reproduced).then_some(candidate));
    }
    let Some(stored) = reached else { bail!("nothing is stored, as no witness replays. {refusal}") };
    Ok(stored)
}

fn name(text: &str) -> Result<String, String> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    is_plain.then(|| text.to_owned()).ok_or_else(|| "a name has only letters, digits, `-`, `_` and `.`".into())
}
