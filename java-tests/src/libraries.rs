//! Published jars, fetched by Maven.

use std::fs;
use std::process::Command;
use std::sync::Mutex;

/// The class path of these `group:artifact:version[:classifier]` and all that they need.
pub fn class_path(libraries: &[impl AsRef<str>]) -> String {
    static MAVEN: Mutex<()> = Mutex::new(());
    if libraries.is_empty() {
        return String::new();
    }
    let _one_at_a_time = MAVEN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let libraries: Vec<&str> = libraries.iter().map(AsRef::as_ref).collect();
    let short_names: Vec<&str> = libraries.iter().filter_map(|library| Some(library.split_once(':')?.1)).collect();
    let name: String = short_names.join("+").replace(':', "-").chars().take(200).collect();
    let folder = crate::built("deps").with_file_name("libraries").join(name);
    let known = fs::read_to_string(folder.join("class-path")).ok();
    known.filter(|path| path.split(':').all(|jar| fs::exists(jar).unwrap_or(false))).unwrap_or_else(|| {
        fs::create_dir_all(&folder).expect("the build folder can be written");
        fs::write(folder.join("pom.xml"), pom(&libraries)).expect("the build folder can be written");
        let goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";
        let maven =
            Command::new("mvn").args(["-q", "-B", goal, "-Dmdep.outputFile=class-path"]).current_dir(&folder).output();
        let maven = maven.expect("Maven is installed");
        assert!(maven.status.success(), "{}", String::from_utf8_lossy(&maven.stdout));
        fs::read_to_string(folder.join("class-path")).expect("Maven wrote the class path")
    })
}

fn pom(libraries: &[&str]) -> String {
    let dependency = |library: &&str| {
        let parts = ["groupId", "artifactId", "version", "classifier"].into_iter().zip(library.split(':'));
        format!(
            "<dependency>{}</dependency>",
            parts.map(|(tag, part)| format!("<{tag}>{part}</{tag}>")).collect::<String>()
        )
    };
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>test</artifactId>\
         <version>1</version><dependencies>{}</dependencies></project>",
        libraries.iter().map(dependency).collect::<String>()
    )
}
