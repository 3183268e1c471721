//! What a source file's path says.

use std::env;
use std::path::{Path, PathBuf};

/// The path from the working folder, if the file is below it.
pub(super) fn relative(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(&here).or_else(|_| path.strip_prefix(".")).unwrap_or(path).to_string_lossy().into_owned()
}

/// The path from the root of the repository, with links resolved. That is the repository that racewit runs in, or
/// else the file's own, or else the folder that GitHub Actions unpacked the files into.
pub(super) fn in_repository(path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let repository = |start: &Path| start.ancestors().find(|it| it.join(".git").exists()).map(Path::to_owned);
    let workspace = env::var_os("GITHUB_WORKSPACE").and_then(|folder| Path::new(&folder).canonicalize().ok());
    let roots = [env::current_dir().ok().and_then(|here| repository(&here)), repository(&path), workspace];
    roots.into_iter().flatten().find_map(|root| Some(path.strip_prefix(root).ok()?.to_string_lossy().into_owned()))
}

/// The folder whose `src` has the file.
pub(super) fn module(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    Some(path.ancestors().find(|folder| folder.ends_with("src"))?.parent()?.to_owned())
}

/// How many folders from the root two paths have in common.
pub(super) fn nearness(one: &Path, other: &Path) -> usize {
    let (Ok(one), Ok(other)) = (one.canonicalize(), other.canonicalize()) else { return 0 };
    one.components().zip(other.components()).take_while(|(one, other)| one == other).count()
}

/// Whether a file below `root` is a build's copy. A package may have one of these names too, so only the folders
/// above `src` count.
pub(super) fn is_build_output(root: &Path, path: &Path) -> bool {
    let mut folders = path.strip_prefix(root).unwrap_or(path).iter().take_while(|&folder| folder != "src");
    folders.any(|folder| folder == "target" || folder == "build")
}
