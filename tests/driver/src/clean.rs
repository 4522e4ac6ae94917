//! Removes what was built for problems, and keeps the tools and the compiled dependencies.

use crate::sources::prerequisites;
use crate::stamp::recorded_files;
use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Our folders in the target folder that hold nothing worth keeping. That in `tmp` is the tests'.
const DISPOSABLE: [&str; 3] = ["upsolve/cases", "upsolve/programs", "tmp/upsolve"];

/// Cleans the `target` folder of the workspace at `root`. Other projects may share it.
///
/// Cargo cannot clean a package that has been deleted. So a problem's files are found by the
/// compiler's dependency files, which name their sources.
pub fn clean(root: &Path, target: &Path) -> io::Result<()> {
    DISPOSABLE.iter().try_for_each(|name| remove(&target.join(name)))?;
    remove_bundles(&target.join("bundle"))?;
    let problems = root.join("problems");
    let is_from_a_problem = |sources: Option<Vec<PathBuf>>| {
        sources.iter().flatten().any(|source| root.join(source).starts_with(&problems))
    };

    let walk = WalkDir::new(target).into_iter().flatten();
    let paths: Vec<_> = walk.map(walkdir::DirEntry::into_path).collect();
    let (mut unwanted, mut hashes, mut caches) = (Vec::new(), HashSet::new(), HashSet::new());
    for path in &paths {
        if path.extension() == Some("d".as_ref()) && is_from_a_problem(prerequisites(path)) {
            hashes.extend(hash_in(path));
            caches.extend(cache_name(path));
            unwanted.extend([path.clone(), path.with_extension("")]);
        } else if path.ancestors().nth(2) == Some(&target.join("upsolve/builds")) {
            // The folders here hold links to executables, and the files say what each was made from.
            if path.is_dir() || is_from_a_problem(recorded_files(path)) {
                unwanted.push(path.clone());
            }
        }
    }
    let companions = paths.iter().filter(|path| {
        let is_cache = path.with_file_name("").ends_with("incremental");
        hash_in(path).is_some_and(|it| hashes.contains(it))
            || is_cache && cache_name(path).is_some_and(|it| caches.contains(&it))
    });
    unwanted.iter().chain(companions).try_for_each(|path| remove(path))
}

/// Each bundle has a lock file in `bin`.
fn remove_bundles(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder.join("bin")).into_iter().flatten() {
        let file = entry?.file_name();
        let Some(name) = file.to_str().and_then(|file| file.strip_suffix(".lock")) else {
            continue;
        };
        for own in ["*.rs", "bin/*", "bin/*.json", "bin/*.lock"] {
            remove(&folder.join(own.replace('*', name)))?;
        }
    }
    fs::remove_dir(folder.join("bin")).and_then(|()| fs::remove_dir(folder)).ok();
    Ok(())
}

/// What `deps/spec-….d` and `incremental/spec-…` have in common: the profile's folder, and the crate.
fn cache_name(path: &Path) -> Option<(&Path, &str)> {
    Some((path.ancestors().nth(2)?, path.file_name()?.to_str()?.rsplit_once('-')?.0))
}

/// The hash that Cargo puts in the names of all files of one unit, as in `spec-0a1c0ff5dcaf7285.d`.
fn hash_in(path: &Path) -> Option<&str> {
    let hash = path.file_name()?.to_str()?.split('.').next()?.rsplit('-').next()?;
    (hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(hash)
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
