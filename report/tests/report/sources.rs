//! Finding source lines.

use std::fs;
use std::io::Write;
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{plain_text, race, report};

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

#[test]
fn the_file_with_the_right_package_is_chosen_and_a_build_s_copy_is_not() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "app/src/other/Cart.java", "package other;\nwrong package\n");
    write(root.path(), "lib/build/shop/Cart.java", "package shop;\nstale copy\n");
    write(root.path(), "lib/src/shop/Cart.java", "\u{feff}package shop;\r\n    count++;\r\n");
    let mut report = report([race("shop.Cart.count", "shop.Cart.add:2", "shop.Missing.size:2")]);
    report.add_sources(&[root.path().to_owned()]);
    let lines: Vec<_> = report.findings[0].events.iter().map(|event| report.source_line(&event.stack[0])).collect();
    assert_eq!(lines, [Some("count++;"), None]);
}

#[test]
fn a_trace_cannot_name_a_file_that_is_not_source_code() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "notes.txt", "private\n");
    let mut report = report([race("A.x", "A.f:1", "A.g:1")]);
    report.findings[0].events[0].stack[0].file = Some("notes.txt".into());
    report.add_sources(&[root.path().to_owned()]);
    assert!(report.sources.is_empty());
}

#[test]
fn a_library_s_sources_are_found_from_its_jar_and_it_is_still_a_dependency() {
    for (classes, sources) in [("m2/1.0", "m2/1.0"), ("modules-2/1.0/ab12", "modules-2/1.0/cd34")] {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir_all(root.path().join(sources)).unwrap();
        let mut jar = ZipWriter::new(fs::File::create(root.path().join(sources).join("shop-sources.jar")).unwrap());
        jar.start_file("shop/Cart.java", SimpleFileOptions::default()).unwrap();
        jar.write_all(b"package shop;\n    count++;\n").unwrap();
        jar.finish().unwrap();
        let class_path = format!("classes:{}/shop.jar", root.path().join(classes).display());
        for (command, roots) in [(vec![class_path], vec![]), (vec![], vec![root.path().to_owned()])] {
            let mut report = report([race("shop.Cart.count", "shop.Cart.add:2", "shop.Cart.size:2")]);
            report.findings[0].command = command;
            report.add_sources(&roots);
            let text = plain_text(&report);
            assert!(text.contains("count++;") && text.contains("in a dependency"), "{text}");
        }
    }
}
