//! `racewit keep`: from a finding to the file that `@Replay` forces.

use crate::confirm::Limits;
use racewit_protocol::command;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use racewit_report::Finding;
use racewit_trace::junit::{test_engine, test_name};
use racewit_trace::witness::{Rerun, Witness};

use crate::analysis::Analyst;
use crate::confirm::{TestConfirmer, Trial};
use crate::folder::{Folder, load_finding, write_whole};
use crate::junit::{Storing, Suite};
use crate::options::{Checks, DEFAULT_OUT, Judging};
use crate::{console, exit, interrupt};

#[derive(Args)]
pub struct Keep {
    /// The name that @Replay will give
    #[arg(value_parser = name)]
    name: String,
    /// A finding's id or witness file [default: the most urgent finding]
    #[arg(long = command::FINDING, value_name = "ID|FILE")]
    finding: Option<PathBuf>,
    /// Run this test again, such as CartTest.adds, and store its most urgent finding
    #[arg(long = command::TEST, value_name = "NAME", conflicts_with = "finding")]
    test: Option<String>,
    /// The output folder of the tests' last run
    #[arg(long = command::RESULTS, value_name = "DIR", default_value = DEFAULT_OUT)]
    results: PathBuf,
    /// The tests' resources, which get racewit-witnesses/NAME.json [default: src/test/resources where the test ran]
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
        let confirmer = TestConfirmer { analyst: &Analyst { checks, workspace }, judge, limits: Limits::default() };
        let is_steered = |finding: &Finding| Witness::read(finding.witness.as_ref()).is_ok_and(|it| it.is_steered());
        let shows = |trial: &Trial| match &chosen {
            Some(finding) => finding.has_happened() || is_steered(finding) || trial.has(finding),
            None => !trial.report.findings.is_empty(),
        };
        let mut trial = confirmer.record_until(&suite, &tests, shows).context("cannot record the finding again")?;
        let test = tests.last().context("the witness names no test")?;
        judge.judge(&mut trial.report);
        let finding = chosen.or_else(|| trial.report.findings.first().cloned()).with_context(|| {
            format!("{} has no finding now: make it reach the bug again, or remove its @Replay", test_name(test))
        })?;

        let stored = Storing { confirmer: &confirmer, trial: &trial, finding: &finding, test }.shortest()?;
        let resources = self.resources.unwrap_or_else(|| suite.journal.launch.folder.join("src/test/resources"));
        let (folder, file) = (resources.join("racewit-witnesses"), format!("{}.json", self.name));
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        write_whole(&folder.join(&file), |out| out.write_all(stored.to_json().as_bytes()))?;
        console::note(&format!("Wrote {}: {}.", folder.join(file).display(), finding.title()));
        console::note(&format!("Put @Replay(\"{}\") on {}, and commit both.", self.name, test_name(test)));
        if test_engine(test).is_some_and(|engine| engine == "junit4" || engine == "junit-vintage") {
            console::note(
                "In JUnit 4, its class also needs: @Rule public final RacewitRule racewit = new RacewitRule();",
            );
        }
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
            finding.inputs.is_empty(),
            "a stored witness has no values, and this finding needs inputs; set them in the test, or guard it with \
             @RaceFree(explore = RUNS)"
        );
        let witness =
            Witness::read(finding.witness.as_ref()).with_context(|| format!("cannot use {}", finding.witness))?;
        let Rerun { journal, tests } = witness.rerun.with_context(|| format!("{} is in no test", finding.id))?;
        Ok((Suite::open(&journal)?, tests, Some(finding)))
    }
}

fn name(text: &str) -> Result<String, String> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    is_plain.then(|| text.to_owned()).ok_or_else(|| "a name has only letters, digits, `-`, `_` and `.`".into())
}
