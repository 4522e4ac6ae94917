//! As much of a URL as tells one problem from another.

pub struct Url<'a> {
    /// The scheme and the host, as written.
    pub origin: &'a str,
    /// In lower case, with no `www.`.
    pub host: String,
    pub segments: Vec<&'a str>,
    pub query: &'a str,
}

impl<'a> Url<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = text.split('#').next().unwrap_or(text);
        let (page, query) = text.split_once('?').unwrap_or((text, ""));
        let after_scheme = page.split_once("://").map_or(page, |(_, rest)| rest);
        let (host, path) =
            after_scheme.split_at(after_scheme.find('/').unwrap_or(after_scheme.len()));
        Url {
            origin: &page[..page.len() - path.len()],
            host: host.to_lowercase().trim_start_matches("www.").into(),
            segments: path.split('/').filter(|segment| !segment.is_empty()).collect(),
            query,
        }
    }

    pub fn is_web_page(&self) -> bool {
        let origin = self.origin.to_lowercase();
        (origin.starts_with("http://") || origin.starts_with("https://")) && !self.host.is_empty()
    }

    /// Whether it is on `host` or a subdomain of it.
    pub fn is_on(&self, host: &str) -> bool {
        self.host.strip_suffix(host).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    }

    pub fn parameter(&self, name: &str) -> Option<&'a str> {
        self.query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }
}
