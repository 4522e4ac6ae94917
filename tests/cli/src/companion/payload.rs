//! What the extension sends, and what a problem keeps of it.

use crate::judges::Judge;
use crate::template::Contents;
use serde::Deserialize;
use workspace::Settings;

/// Titles, URLs and file names are cut to this many characters.
const LONGEST_LINE: usize = 500;
/// Any process takes 2 MB or so, and no real limit is below this.
const LEAST_MEMORY_MB: f64 = 4.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Payload {
    name: String,
    url: String,
    tests: Vec<Sample>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    test_type: Option<String>,
    batch: Option<Batch>,
}

/// The problems that one click sends.
#[derive(Deserialize)]
struct Batch {
    size: usize,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    #[serde(alias = "pattern")]
    file_name: Option<String>,
}

impl Stream {
    /// The name of its file, if it has one that a manifest can hold.
    fn file(&self) -> Option<&str> {
        let is_plain = |name: &&str| Settings::is_file_name(name) && one_line(name) == *name;
        self.file_name.as_deref().filter(|_| self.r#type == "file").filter(is_plain)
    }
}

impl Payload {
    pub fn title(&self) -> String {
        one_line(&self.name)
    }

    pub fn batch_size(&self) -> usize {
        self.batch.as_ref().map_or(1, |batch| batch.size)
    }

    pub fn url(&self) -> String {
        one_line(&self.url)
    }

    pub fn contents(&self, judge: Option<&Judge>) -> Contents {
        let mut metadata = vec![("title", self.title().into()), ("url", self.url().into())];
        for (key, limit) in
            [("time-limit-ms", self.time_limit), ("memory-limit-mb", self.memory_limit)]
        {
            // A page with no limit sends 0 or null, which leaves the template's.
            let limit = limit.filter(|limit| (1.0..=f64::from(u32::MAX)).contains(limit));
            metadata.extend(limit.map(|limit| (key, (limit.round() as i64).into())));
        }
        if self.interactive == Some(true) {
            metadata.push(("interactive", true.into()));
        }
        let files =
            [&self.input, &self.output].map(|stream| stream.as_ref().and_then(Stream::file));
        for (key, file) in ["input-file", "output-file"].into_iter().zip(files) {
            metadata.extend(file.map(|file| (key, file.into())));
        }
        let notes: String =
            self.warnings().iter().map(|warning| format!("//!\n//! Note: {warning}\n")).collect();
        Contents {
            metadata,
            judge: judge.cloned(),
            is_for_unknown_judge: judge.is_none(),
            is_numbered: self.test_type.as_deref() == Some("multiNumber"),
            header: format!("//! # {}\n//! <{}>\n{notes}\n", self.title(), self.url()),
            samples: self
                .tests
                .iter()
                .map(|sample| (sample.input.clone(), sample.output.clone()))
                .collect(),
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (stream, verb, standard) in
            [(&self.input, "reads", "stdin"), (&self.output, "writes", "stdout")]
        {
            if let Some(stream) = stream
                .as_ref()
                .filter(|stream| stream.r#type != standard && stream.file().is_none())
            {
                let name = one_line(stream.file_name.as_deref().unwrap_or("a file"));
                warnings.push(format!("on its judge this problem {verb} {name}, which is no plain file name; here it is judged on {standard} (see docs/io.md)"));
            }
        }
        if self.interactive == Some(true) {
            warnings.push("this problem is interactive: flush before each read, and to judge it write an interactor (see docs/judging.md); its samples are in dialogues/, for reading".into());
        }
        if let Some(limit) =
            self.memory_limit.filter(|limit| (1.0..LEAST_MEMORY_MB).contains(limit))
        {
            warnings.push(format!("the page gives a memory limit of {limit} MB, under which every run is MLE; correct `memory-limit-mb` in Cargo.toml"));
        }
        warnings
    }
}

/// Text that can end no comment and steer no terminal. Marks that reorder text go too, since rustc
/// refuses them in a comment.
pub fn one_line(text: &str) -> String {
    let is_gap = |letter: char| {
        letter.is_control()
            || letter.is_whitespace()
            || matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.split(is_gap)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(LONGEST_LINE)
        .collect()
}
