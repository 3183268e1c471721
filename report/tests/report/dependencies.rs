//! In a build, the races inside dependencies are set apart.

use std::fs::{self, File};

use racewit_report::{Build, Finding, HeldLock, Rules, Status};
use racewit_trace::junit::Launch;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{access, race, report};

/// Whether a finding counts in a build with the classes of `shop`, a module's jar, and two libraries.
fn counts(finding: Finding, include: &[&str]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["classes/shop", "stock/target"] {
        fs::create_dir_all(path(name)).unwrap();
    }
    fs::write(path("classes/shop/Cart.class"), "").unwrap();
    let jars = [("stock/target/stock.jar", "stock/Shelf"), ("pool.jar", "pool/Pool"), ("web.jar", "web/Server")];
    for (jar, class) in jars {
        let mut writer = ZipWriter::new(File::create(path(jar)).unwrap());
        writer.start_file(format!("{class}.class"), SimpleFileOptions::default()).unwrap();
        writer.finish().unwrap();
    }
    let entries = ["classes"].into_iter().chain(jars.map(|(jar, _)| jar)).map(|it| path(it).display().to_string());
    let options = vec!["-cp".into(), entries.collect::<Vec<_>>().join(":")];
    let launch = Launch { options, include: include.iter().map(|&it| it.into()).collect(), ..Launch::default() };
    let mut report = report([finding]);
    Rules { build: Some(Build::new(vec![launch])), ..Rules::default() }.apply(&mut report);
    report.accepted.is_empty()
}

fn in_pool_from(callers: &[&str]) -> Finding {
    let mut finding = race("pool.Pool.size", "pool.Pool.take:3", "pool.Pool.give:7");
    for event in &mut finding.events {
        event.stack.extend(callers.iter().flat_map(|caller| access("", caller).stack));
    }
    finding
}

#[test]
fn what_any_module_has_compiled_counts() {
    assert!(counts(race("shop.Cart.count", "shop.Cart.add:1", "shop.Cart.add:2"), &[]));
    assert!(counts(race("stock.Shelf.count", "stock.Shelf.add:1", "stock.Shelf.add:2"), &[]));
    assert!(counts(race("pool.Pool.size", "pool.Pool.take:3", "shop.Cart.add:2"), &[]));
}

#[test]
fn a_librarys_own_race_counts_only_if_it_fails_or_is_included() {
    let own = in_pool_from(&["web.Server.serve:1", "shop.Cart.add:1"]);
    assert!(!counts(own.clone(), &[]));
    assert!(counts(own.clone(), &["pool"]));
    assert!(counts(Finding { status: Some(Status::Fails), ..own }, &[]));
}

#[test]
fn an_unguarded_object_that_the_project_shares_is_the_projects() {
    let mut shared = in_pool_from(&["shop.Cart.add:1"]);
    assert!(counts(shared.clone(), &[]));
    shared.events.iter_mut().for_each(|event| event.locks.push(HeldLock::default()));
    assert!(!counts(shared, &[]));
}
