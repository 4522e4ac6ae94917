//! Remembers what a result was made from, to tell whether it still holds.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use system::unix::last_change;

/// A file that keeps a result while its recipe and the contents of its files stay the same.
pub struct Stamp {
    path: PathBuf,
    recipe: u64,
    pub(crate) started: SystemTime,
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

    /// Stores a result. If an input was saved while the work was under way, it stores none.
    pub fn store(
        &self,
        inputs: &[PathBuf],
        outputs: &[PathBuf],
        result: impl Serialize,
    ) -> io::Result<()> {
        let files = inputs.iter().chain(outputs).map(|file| (file.clone(), fingerprint(file)));
        let record = Record { recipe: self.recipe, files: files.collect(), result };
        if inputs.iter().any(|file| last_change(file) > Some(self.started)) {
            self.remove();
            return Ok(());
        }
        workspace::write_whole(&self.path, &serde_json::to_vec(&record)?)
    }

    /// Forgets the stored result.
    pub fn remove(&self) {
        fs::remove_file(&self.path).ok();
    }
}

/// The files that the stamp at `path` watches.
pub(crate) fn recorded_files(path: &Path) -> Option<Vec<PathBuf>> {
    let record: Record<IgnoredAny> = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    Some(record.files.into_iter().map(|(file, _)| file).collect())
}

/// Waits for the lock on a file, and keeps it until the result is dropped.
pub fn lock(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.with_file_name(""))?;
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

/// A number that tells values apart, as in the name of a file.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash of a file's content, or of the visible names in a folder. A missing file has one too.
pub(crate) fn fingerprint(path: &Path) -> u64 {
    if let Ok(entries) = fs::read_dir(path) {
        let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        return hash(names);
    }
    let checksum = || {
        let (mut file, mut buffer) = (File::open(path).ok()?, vec![0; 1 << 16]);
        let mut hasher = crc32fast::Hasher::new();
        while let len @ 1.. = file.read(&mut buffer).ok()? {
            hasher.update(&buffer[..len]);
        }
        Some((file.metadata().ok()?.len(), hasher.finalize()))
    };
    // To open a named pipe would wait for ever.
    hash(path.is_file().then(checksum))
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
        std::thread::sleep(Duration::from_millis(50));
        fs::write(&inputs[0], "3").unwrap();
        fs::File::open(&inputs[0]).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        under_way.store(&inputs, &[], 7).unwrap();
        assert_eq!(stamp("a").load::<u8>(), None);
    }
}
