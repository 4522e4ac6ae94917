//! The names of earlier releases, for the programs that use them.

#![allow(non_upper_case_globals)]

use crate::job::{JobResult, Origin};
use crate::process::Ending;
use crate::spec::Spec;
use std::time::Duration;

/// An alias of [`JobResult`].
pub type Answer = JobResult;

impl Spec {
    /// An alias of [`timeout`](Self::timeout).
    pub fn patience(self, timeout: Duration) -> Self {
        self.timeout(timeout)
    }
}

impl Origin {
    /// An alias of [`Origin::Bundle`].
    pub const Paste: Origin = Origin::Bundle;
}

impl Ending {
    /// An alias of [`Ending::CpuLimit`].
    pub const Busy: Ending = Ending::CpuLimit;
    /// An alias of [`Ending::WallLimit`].
    pub const Idle: Ending = Ending::WallLimit;
    /// An alias of [`Ending::OutputLimit`].
    pub const Flood: Ending = Ending::OutputLimit;
}
