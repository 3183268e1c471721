//! `racewit run`.

use crate::execution::{Runner, Usual, hang_limit};
use crate::junit::Suite;
use crate::options::Threshold;
use racewit_protocol::options;

use anyhow::Result;
use clap::Args;
use racewit_report::{Format, Report};

use crate::analysis::Analyst;
use crate::confirm::{Archive, Confirmer, LimitFlags, TestConfirmer, publish_so_far};
use crate::console::{self, Stream};
use crate::folder::Folder;
use crate::options::{Checks, Judging, Output, Scope};
use crate::program::Program;
use crate::{exit, interrupt, recording};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    program: Program,
    #[arg(long = options::CONFIRM.name, help = options::CONFIRM.help)]
    confirm: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    threshold: Threshold,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    judging: Judging,
}

impl Run {
    pub fn execute(mut self) -> Result<u8> {
        self.scope.analysis = [self.checks.for_agent(), self.judging.for_agent()?].concat();
        let Self { program, scope, output, .. } = &self;
        let judge = self.judging.load()?;
        let folder = Folder::open(&output.out, &output.formats)?;
        let workspace = &folder.workspace()?;
        interrupt::keep_results();
        if self.confirm {
            program.keep_input(workspace);
        }
        let recorded = recording::record(program, scope.agent_options(), &folder, workspace)?;
        let judge = &judge.of_traces(&recorded.traces, program.is_build());
        let analyst = &Analyst { checks: &self.checks, workspace };
        let mut report = analyst.analyse(&recorded.traces, recorded.status)?;
        judge.judge(&mut report);
        if self.confirm && interrupt::has_passed_on() {
            console::note("The run was stopped by a signal, so nothing is replayed or searched.");
        } else if self.confirm {
            let limits = self.limits.start(recorded.time);
            let of_tests = TestConfirmer { analyst, judge, limits };
            let runner = Runner { program, scope, workspace, limit: hang_limit(limits.hang_after, recorded.time) };
            let of_program = Confirmer::new(runner, analyst, judge, limits);
            let publish =
                |report: &Report| folder.contribute(&mut report.clone(), &recorded.traces, judge, &output.formats);
            let archive = Archive::new(&folder, &self.limits, &self.checks);
            report = of_tests.settle(report, &recorded.traces, &archive, publish)?;
            report = of_program.confirm(report, &Usual::of(&recorded))?;
            if recorded.traces.iter().all(|trace| Suite::of_trace(trace).is_none()) {
                publish_so_far(&report, publish)?;
                report = of_program.search(report, &recorded)?;
            }
            limits.tell_of_unconfirmed(&report);
        }
        folder.contribute(&mut report, &recorded.traces, judge, &output.formats)?;
        console::print(&report, Format::Text, folder.path(), Stream::Error)?;
        Ok(exit::unless_failed(recorded.status.unwrap_or_default(), self.threshold.status(&report)))
    }
}
