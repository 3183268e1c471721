//! Finding source lines.

use std::fs;
use std::io::Write;
use std::path::Path;

use racewit_report::Report;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{access, plain_text, race, report};

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

fn write_jar(path: &Path, name: &str, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut jar = ZipWriter::new(fs::File::create(path).unwrap());
    jar.start_file(name, SimpleFileOptions::default()).unwrap();
    jar.write_all(text.as_bytes()).unwrap();
    jar.finish().unwrap();
}

/// A `shop.Cart` whose `add` has this at line 4.
fn cart(statement: &str) -> String {
    format!("package shop;\nclass Cart {{\n  void add() {{\n    {statement}\n  }}\n}}\n")
}

fn race_in_add() -> Report {
    report([race("shop.Cart.count", "shop.Cart.add:4", "shop.Cart.add:4")])
}

/// The line that the report quotes for its first access, after a search below `root`.
fn quoted(report: &mut Report, root: &Path) -> Option<String> {
    report.add_sources(&[root.to_owned()]);
    report.source_line(&report.findings[0].events[0].stack[0]).map(str::to_owned)
}

#[test]
fn the_file_with_the_right_package_is_chosen_and_a_build_s_copy_is_not() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "app/src/other/Cart.java", &cart("count--;").replace("shop", "other"));
    write(root.path(), "lib/build/shop/Cart.java", &cart("count = 0;"));
    write(root.path(), "lib/src/shop/Cart.java", &format!("\u{feff}{}", cart("count++;").replace('\n', "\r\n")));
    assert_eq!(quoted(&mut race_in_add(), root.path()).as_deref(), Some("count++;"));
}

#[test]
fn a_file_that_does_not_fit_the_class_is_passed_over() {
    for misfit in [
        cart("total++;"),
        cart("// count++;"),
        cart("log(\"count\");"),
        cart("count++;").replace("add", "remove"),
        cart("count++;").replace("class Cart", "class Basket"),
        cart("count++;").replace("class", "\nclass"),
        "package shop;\nclass Cart { }\n".into(),
    ] {
        let (root, mut report) = (tempfile::tempdir().unwrap(), race_in_add());
        write(root.path(), "a/src/shop/Cart.java", &misfit);
        assert_eq!(quoted(&mut report, root.path()), None, "{misfit}");
        let reason = report.sources["shop/Cart.java"].withheld.as_deref().unwrap();
        assert!(reason.ends_with("a/src/shop/Cart.java is not what the class was compiled from"), "{reason}");
        write(root.path(), "b/src/shop/Cart.java", &cart("count += 2;"));
        assert_eq!(quoted(&mut report, root.path()).as_deref(), Some("count += 2;"), "{misfit}");
    }
}

#[test]
fn code_that_a_compiler_makes_or_moves_still_fits() {
    let root = tempfile::tempdir().unwrap();
    let source = r#"package shop;
        @Getter class Cart implements Comparable<Cart> {
            int count = of("}", '{');
            public int compareTo(Cart other) throws A, b.C {
                count = list.map(it -> { log(); return it; })
                    .size();
                return sort(new Comparator<>() {
                    public int compare(Cart a, Cart b) { return 0; }
                });
            }
        }"#;
    write(root.path(), "Cart.java", source);
    let mut report = report([race("shop.Cart.count", "shop.Cart.compareTo:6", "shop.Cart.getCount:2")]);
    for place in [".<init>:3", ".compareTo:2", ".lambda$compareTo$0:5", "$1.<init>:7", "$1.compare:7", "$1.compare:8"] {
        report.findings[0].events[0].stack.extend(access("", &format!("shop.Cart{place}")).stack);
    }
    assert_eq!(quoted(&mut report, root.path()).as_deref(), Some(".size();"));
}

#[test]
fn between_two_files_that_fit_the_class_path_or_the_calling_test_decides() {
    let root = tempfile::tempdir().unwrap();
    write(root.path(), "a/src/main/shop/Cart.java", &cart("count += 1;"));
    write(root.path(), "b/src/main/shop/Cart.java", &cart("count += 2;"));
    write(root.path(), "b/src/test/shop/CartTest.java", &cart("cart.add();").replace("Cart", "CartTest"));
    write(root.path(), "b/target/classes/shop/Cart.class", "");
    let mut undecided = race_in_add();
    assert_eq!(quoted(&mut undecided, root.path()), None);
    assert!(undecided.sources["shop/Cart.java"].withheld.as_ref().unwrap().contains("Cart.java or "));

    let mut by_class_path = race_in_add();
    let class_path = format!("{0}/a:{0}/b/target/classes", root.path().display());
    by_class_path.findings[0].command = vec!["java".into(), "-cp".into(), class_path];
    let mut by_test = race_in_add();
    by_test.findings[0].events[0].stack.extend(access("", "shop.CartTest.add:4").stack);
    for mut report in [by_class_path, by_test] {
        assert_eq!(quoted(&mut report, root.path()).as_deref(), Some("count += 2;"));
    }
}

#[test]
fn a_dependency_s_class_is_not_quoted_from_the_project_s_file_of_that_name() {
    let [project, libraries] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    write(project.path(), "src/shop/Cart.java", &cart("count += 1;"));
    write_jar(&libraries.path().join("shop.jar"), "shop/Cart.class", "");
    write_jar(&libraries.path().join("shop-sources.jar"), "shop/Cart.java", &cart("count += 2;"));
    let mut report = race_in_add();
    report.findings[0].command = vec!["-cp".into(), libraries.path().join("shop.jar").display().to_string()];
    assert_eq!(quoted(&mut report, project.path()).as_deref(), Some("count += 2;"));
    assert!(report.sources["shop/Cart.java"].dependency);
}

#[test]
fn lines_of_a_file_that_has_changed_are_not_mixed_with_those_quoted_before() {
    let (root, mut report) = (tempfile::tempdir().unwrap(), race_in_add());
    write(root.path(), "Cart.java", &cart("count += 1;"));
    report.add_sources(&[root.path().to_owned()]);
    write(root.path(), "Cart.java", &cart("count += 2;\n\n\n\n\ncount--;"));
    report.findings[0].events[1] = access("worker", "shop.Cart.add:9");
    assert_eq!(quoted(&mut report, root.path()).as_deref(), Some("count += 1;"));
    assert_eq!(report.source_line(&report.findings[0].events[1].stack[0]), None);
}

#[test]
fn merged_reports_quote_neither_of_two_files_of_one_name() {
    let shard = |statement: &str| {
        let (root, mut report) = (tempfile::tempdir().unwrap(), race_in_add());
        write(root.path(), "Cart.java", &cart(statement));
        report.add_sources(&[root.path().to_owned()]);
        report
    };
    let lines = |statements: [&str; 3]| Report::merge(statements.map(shard)).sources["shop/Cart.java"].lines.len();
    assert_eq!((lines(["count++;"; 3]), lines(["count++;", "count--;", "count--;"])), (6, 0));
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
        write_jar(&root.path().join(sources).join("shop-sources.jar"), "shop/Cart.java", &cart("count++;"));
        let class_path = format!("classes:{}/shop.jar", root.path().join(classes).display());
        for (command, roots) in [(vec![class_path], vec![]), (vec![], vec![root.path().to_owned()])] {
            let mut report = race_in_add();
            report.findings[0].command = command;
            report.add_sources(&roots);
            let text = plain_text(&report);
            assert!(text.contains("count++;") && text.contains("in a dependency"), "{text}");
        }
    }
}
