//! Ids survive what an unrelated change does to a program.

use crate::support::{race, report};

#[test]
fn an_id_survives_moved_lines_renamed_threads_and_renumbered_lambdas() {
    let before = race("shop.Cart.count", "shop.Cart.lambda$add$0:41", "shop.Cart$1.run:57");
    let mut after = race("shop.Cart.count", "shop.Cart$2.run:80", "shop.Cart.lambda$add$3:45");
    after.events[0].thread = "pool-7-thread-2".into();
    assert_eq!(before.id, after.id);
    assert_ne!(before.key(), after.key());
}

#[test]
fn another_variable_or_method_is_another_id() {
    let id = race("shop.Cart.count", "shop.Cart.add:41", "shop.Cart.size:57").id;
    assert_ne!(id, race("shop.Cart.total", "shop.Cart.add:41", "shop.Cart.size:57").id);
    assert_ne!(id, race("shop.Cart.count", "shop.Cart.remove:41", "shop.Cart.size:57").id);
}

#[test]
fn findings_in_the_same_methods_are_numbered_by_line() {
    let report = report([race("A.x", "A.f:10", "A.g:20"), race("A.x", "A.f:9", "A.g:20")]);
    let [first, second] = &report.findings[..] else { panic!("{:?}", report.findings) };
    assert_eq!(first.locations(), ["A.java:9", "A.java:20"]);
    assert_eq!(second.id, format!("{}-2", first.id));
    assert_ne!(first.witness, second.witness);
}

#[test]
fn files_of_one_name_in_two_packages_are_two_places() {
    assert_ne!(race("int[]", "a.Util.f:3", "a.Util.f:3").key(), race("int[]", "b.Util.f:3", "b.Util.f:3").key());
}
