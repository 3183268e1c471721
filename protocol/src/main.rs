//! Prints what the plugins' build needs of the protocol, as JSON.

use racewit_protocol::java::CLASSES;
use racewit_protocol::options::{ALL, Setting, Takes};

fn main() {
    let is_wanted = |name| ["Commands", "ExitStatus", "Names"].contains(&name);
    let classes = CLASSES.iter().filter(|class| is_wanted(class.name));
    let classes: Vec<_> = classes.map(|it| format!("{:?}: {:?}", it.name, it.source("dev.racewit.core"))).collect();
    let options: Vec<_> = ALL.iter().map(json).collect();
    println!(r#"{{"classes": {{{}}}, "options": [{}]}}"#, classes.join(", "), options.join(", "));
}

fn json(option: &Setting) -> String {
    let Setting { name, is_list, users, help, .. } = option;
    let takes = match option.takes {
        Takes::Boolean => "boolean",
        Takes::File => "file",
        Takes::Text | Takes::Words(_) => "text",
    };
    let (words, is_setting) = (option.words(), users.plugins);
    format!(
        r#"{{"name": {name:?}, "takes": {takes:?}, "isList": {is_list}, "words": {words:?}, "isSetting": {is_setting}, "help": {help:?}}}"#
    )
}
