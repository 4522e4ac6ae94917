//! Remembers what a result was made from, to tell whether it still holds.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tempfile::NamedTempFile;

/// A larger file is known by its size and its time of change.
const LARGEST_HASHED_BYTES: u64 = 1 << 18;

/// A file that holds a result for as long as its recipe and its input files are unchanged.
pub struct Stamp {
    path: PathBuf,
    recipe: u64,
    started: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Record<T> {
    recipe: u64,
    files: Vec<(PathBuf, u64)>,
    result: T,
}

impl Stamp {
    /// Call this before the work begins. `recipe` is all that it depends on besides files.
    pub fn new(path: PathBuf, recipe: impl Hash) -> Self {
        Stamp { path, recipe: hash(recipe), started: SystemTime::now() }
    }

    /// The stored result, if it still holds.
    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        let record: Record<T> = serde_json::from_slice(&fs::read(&self.path).ok()?).ok()?;
        let is_same = |(file, known): &(PathBuf, u64)| fingerprint(file) == *known;
        (record.recipe == self.recipe && record.files.iter().all(is_same)).then_some(record.result)
    }

    /// Stores a result, unless an input was edited while the work was under way.
    pub fn store(
        &self,
        inputs: &[PathBuf],
        outputs: &[PathBuf],
        result: impl Serialize,
    ) -> io::Result<()> {
        let files = inputs.iter().chain(outputs).map(|file| (file.clone(), fingerprint(file)));
        let record = Record { recipe: self.recipe, files: files.collect(), result };
        let is_newer = |file: &PathBuf| {
            file.is_file() && modified(file).is_some_and(|time| time > self.started)
        };
        if inputs.iter().any(is_newer) {
            return Ok(());
        }
        write_whole(&self.path, &serde_json::to_vec(&record)?)
    }
}

/// Replaces a file with `bytes`, or leaves it as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    draft_in(&folder, bytes)?.persist(path)?;
    Ok(())
}

/// A hidden file of `bytes` with the usual permissions, which is removed unless it is given a name.
pub fn draft_in(folder: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    let mut draft = builder.permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
    draft.write_all(bytes)?;
    Ok(draft)
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// A folder is known by the names in it, less editors' litter. A missing file has a print too.
fn fingerprint(path: &Path) -> u64 {
    if let Ok(entries) = fs::read_dir(path) {
        let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        return hash(names);
    }
    match path.metadata() {
        Ok(file) if file.is_file() && file.len() <= LARGEST_HASHED_BYTES => {
            hash(fs::read(path).ok())
        }
        file => hash(file.ok().map(|file| (file.len(), modified(path)))),
    }
}

#[cfg(test)]
mod tests {
    use super::Stamp;
    use std::fs;
    use std::time::{Duration, SystemTime};

    #[test]
    fn a_result_holds_until_its_recipe_or_an_input_changes() {
        let folder = tempfile::tempdir().unwrap();
        let inputs = ["present", "absent"].map(|name| folder.path().join(name));
        let stamp = |recipe| Stamp::new(folder.path().join("stamp"), recipe);
        fs::write(&inputs[0], "1").unwrap();
        for changed in &inputs {
            stamp("a").store(&inputs, &[], 7).unwrap();
            assert_eq!([stamp("a").load(), stamp("b").load()], [Some(7), None]);
            fs::write(changed, "2").unwrap();
            assert_eq!(stamp("a").load::<u8>(), None);
        }

        let under_way = stamp("a");
        let later = SystemTime::now() + Duration::from_secs(1);
        fs::File::open(&inputs[0]).unwrap().set_modified(later).unwrap();
        under_way.store(&inputs, &[], 7).unwrap();
        assert_eq!(stamp("a").load::<u8>(), None);
    }
}
