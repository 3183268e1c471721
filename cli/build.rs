//! Makes the command work where it is installed.
//!
//! `cargo install` keeps only executables, so there the agent is built too and embedded. A build in the workspace
//! leaves the library beside the command, and needs none of that.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, process};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = ["OS", "ENV"].map(|part| variable(&format!("CARGO_CFG_TARGET_{part}")));
    if target != ["linux", "gnu"] {
        eprintln!("racewit runs on Linux with glibc, and cannot be built for {}.", variable("TARGET"));
        process::exit(1);
    }
    // The packages bring their own Z3.
    println!("cargo::rustc-link-arg-bins=-Wl,-rpath,$ORIGIN/../lib");

    let (out, workspace) = (PathBuf::from(variable("OUT_DIR")), Path::new(".."));
    // Cargo leaves this mark in its own checkout of a Git repository.
    let is_installed = workspace.join(".cargo-ok").exists() || env::var_os("CARGO_FEATURE_EMBED_AGENT").is_some();
    let library = if is_installed { build_agent(workspace, &out) } else { Vec::new() };
    fs::write(out.join("libracewit.so"), library).expect("OUT_DIR can be written");
}

fn build_agent(workspace: &Path, out: &Path) -> Vec<u8> {
    for sources in ["agent", "classfile", "os", "protocol", "trace"] {
        println!("cargo::rerun-if-changed=../{sources}");
    }
    let (target, profile) = (variable("TARGET"), variable("PROFILE"));
    let status = Command::new(variable("CARGO"))
        .args(["build", "--locked", "--package", "racewit-agent", "--target", &target, "--target-dir"])
        .arg(out.join("agent"))
        .args((profile == "release").then_some("--release"))
        .env("CARGO_PROFILE_RELEASE_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0")
        .current_dir(workspace)
        .status()
        .expect("cargo can run itself");
    assert!(status.success(), "the agent did not build");
    fs::read(out.join("agent").join(target).join(profile).join("libracewit.so")).expect("the agent was built")
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}
