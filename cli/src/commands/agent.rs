//! `racewit agent`.

use anyhow::Result;
use clap::Args;

use crate::{agent, exit};

#[derive(Args)]
pub struct ShowAgent;

impl ShowAgent {
    pub fn execute(self) -> Result<u8> {
        println!("{}", agent::locate()?.display());
        Ok(exit::CLEAN)
    }
}
