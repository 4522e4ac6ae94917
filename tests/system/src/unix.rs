//! Everything that depends on the operating system, for Linux and macOS.

use crate::usage::{Ending, Limits, Usage};
use std::ffi::{CStr, CString};
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

pub use std::os::unix::fs::symlink;
pub use std::os::unix::net::UnixStream as Socket;

const IS_LINUX: bool = cfg!(target_os = "linux");

/// The permissions of a new file, before the user's mask.
pub fn usual_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}

/// Lets anyone run a file.
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Whether its owner may run a file.
pub fn is_executable(file: &Metadata) -> bool {
    file.is_file() && file.permissions().mode() & 0o100 != 0
}

/// What all links to one file have in common.
pub fn file_id(file: &Metadata) -> u64 {
    file.ino()
}

/// Unlike a modification time, this moves on when an older file is copied or renamed into place.
pub fn last_change(path: &Path) -> Option<SystemTime> {
    let file = path.metadata().ok()?;
    Some(SystemTime::UNIX_EPOCH + Duration::new(file.ctime() as u64, file.ctime_nsec() as u32))
}

/// Gives a program one end of a socket for its stdin, and the caller the other.
pub fn socket_for_stdin(command: &mut Command) -> io::Result<Socket> {
    let (own, other) = Socket::pair()?;
    command.stdin(OwnedFd::from(other));
    Ok(own)
}

/// Turns this process into another program. It returns only if that cannot be done.
pub fn replace_process(command: &mut Command) -> io::Error {
    command.exec()
}

/// Starts the running executable again: on Linux, even if a build has replaced its file.
pub fn own_executable() -> io::Result<Command> {
    let path = std::env::current_exe()?;
    let mut command = Command::new(if IS_LINUX { "/proc/self/exe".as_ref() } else { &*path });
    command.arg0(path);
    Ok(command)
}

/// Makes a named pipe, and gives a reader and a writer of it.
pub fn open_new_fifo(path: &Path) -> io::Result<(File, File)> {
    make_fifo(path)?;
    // To open one end waits for the other, unless both are open already.
    let _both = File::options().read(true).write(true).open(path)?;
    Ok((File::open(path)?, File::options().write(true).open(path)?))
}

/// Makes a named pipe.
pub fn make_fifo(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path is a C string that outlives the call.
    match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

const INTERRUPTS: [libc::c_int; 3] = [libc::SIGINT, libc::SIGHUP, libc::SIGTERM];

/// Whether a signal is waiting for [`defer_interrupts`] to end.
pub fn is_interrupted() -> bool {
    // SAFETY: the set is initialised before it is read.
    unsafe {
        let mut pending = std::mem::zeroed();
        libc::sigpending(&mut pending);
        INTERRUPTS.iter().any(|&signal| libc::sigismember(&pending, signal) == 1)
    }
}

/// Finishes `work` before Ctrl-C, a hang-up or a plain `kill` takes effect. Other threads must have
/// been started inside another such call.
pub fn defer_interrupts<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: both sets are initialised before they are read.
    unsafe {
        let (mut held, mut before) = std::mem::zeroed();
        libc::sigemptyset(&mut held);
        for signal in INTERRUPTS {
            libc::sigaddset(&mut held, signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, &held, &mut before);
        let result = work();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        result
    }
}

/// Puts a child in a process group of its own, out of reach of Ctrl-C.
pub fn in_own_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

/// Makes this process the parent of any descendant whose own parent dies.
pub(crate) fn adopt_orphans() {
    // SAFETY: the call takes no pointer.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
    }
}

/// Has this process killed when its parent ends in any way. Only Linux offers that.
pub fn die_with_parent() {
    // SAFETY: the call takes no pointer.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
}

/// The stack for a memory limit: at least the 256 MB that `common::run` wants, and at most 1 GB.
pub fn usual_stack(memory_bytes: u64) -> u64 {
    memory_bytes.clamp(256 << 20, 1 << 30)
}

/// Sets the size of a program's main stack, which the program may raise.
pub fn with_stack(command: &mut Command, bytes: u64) -> &mut Command {
    // SAFETY: between fork and exec the closure makes only system calls, on its own stack.
    unsafe {
        command.pre_exec(move || {
            set_limit(libc::RLIMIT_STACK as _, bytes);
            Ok(())
        })
    }
}

/// Sets the limits that the kernel keeps well. Its memory limits count untouched pages, such as
/// those of a deep stack, so memory is sampled instead.
pub(crate) fn confine(command: &mut Command, limits: Limits) {
    // SAFETY: between fork and exec the closure makes only system calls, on its own stack.
    unsafe {
        in_own_group(command).pre_exec(move || {
            set_limit(libc::RLIMIT_FSIZE as _, limits.output_bytes + 1);
            set_limit(libc::RLIMIT_CORE as _, 0);
            die_with_parent();
            Ok(())
        });
    }
}

fn set_limit(resource: u8, value: u64) {
    // SAFETY: `rlimit` is plain numbers, and outlives both calls.
    unsafe {
        let mut limit = std::mem::zeroed();
        libc::getrlimit(resource.into(), &mut limit);
        limit.rlim_cur = limit.rlim_max.min(value);
        libc::setrlimit(resource.into(), &limit);
    }
}

/// The size of a running program's main stack, or 0 where the system does not tell.
pub(crate) fn stack_bytes(program: u32) -> u64 {
    let status = fs::read_to_string(format!("/proc/{program}/status")).unwrap_or_default();
    let kilobytes =
        status.split_once("VmStk:").and_then(|(_, rest)| rest.split_whitespace().next());
    kilobytes.and_then(|number| number.parse().ok()).unwrap_or(0) << 10
}

/// Waits for a child, and gives what it and the children that it waited for have used.
pub(crate) fn wait(child: u32) -> io::Result<(Ending, Usage)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers outlive the call.
    let (result, used) = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        (libc::wait4(child as i32, &mut status, 0, &mut used), used)
    };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let usage = Usage {
        cpu: time(used.ru_utime) + time(used.ru_stime),
        memory_bytes: used.ru_maxrss as u64 * if IS_LINUX { 1024 } else { 1 },
    };
    let ending = match libc::WIFSIGNALED(status) {
        true => Ending::Signal(signal_name(libc::WTERMSIG(status))),
        false => Ending::Exit(libc::WEXITSTATUS(status)),
    };
    Ok((ending, usage))
}

fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGABRT => "SIGABRT",
        libc::SIGBUS => "SIGBUS",
        libc::SIGFPE => "SIGFPE",
        libc::SIGILL => "SIGILL",
        libc::SIGKILL => "SIGKILL",
        libc::SIGPIPE => "SIGPIPE",
        libc::SIGSEGV => "SIGSEGV",
        _ => &format!("signal {signal}"),
    };
    // SAFETY: `strsignal` gives a C string for any signal that can end a process.
    let meaning = unsafe { CStr::from_ptr(libc::strsignal(signal)) };
    format!("{name} ({})", meaning.to_string_lossy())
}

/// What the descendants of this process use now, together.
pub(crate) fn sample() -> Usage {
    descendants(std::process::id()).iter().fold(Usage::default(), |total, process| Usage {
        cpu: total.cpu + process.usage.cpu,
        memory_bytes: total.memory_bytes + process.usage.memory_bytes,
    })
}

/// Kills a child and its process group.
pub fn kill(child: u32) {
    kill_target(-(child as i32));
    kill_target(child as i32);
}

/// Kills the process group of `child` and every other descendant, and waits until they are gone.
pub(crate) fn kill_descendants(child: u32) {
    kill_target(-(child as i32));
    // SAFETY: a null status is allowed.
    while let reaped @ 0.. = unsafe { libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) } {
        if reaped == 0 {
            descendants(std::process::id()).iter().for_each(|process| kill_target(process.id));
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

fn kill_target(target: i32) {
    // SAFETY: the call takes no pointer.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

struct Process {
    id: i32,
    parent: i32,
    is_asleep: bool,
    usage: Usage,
}

/// Whether a program and all of its children are waiting, as they are for input.
pub fn is_waiting(program: u32) -> bool {
    let sleepers = || {
        let own = processes().into_iter().find(|process| process.id == program as i32)?;
        let family = [own].into_iter().chain(descendants(program));
        family.map(|process| process.is_asleep.then_some(process.id)).collect::<Option<Vec<_>>>()
    };
    // A list is not made in one instant, so one process may wake another meanwhile.
    sleepers().is_some_and(|first| Some(first) == sleepers())
}

fn processes() -> Vec<Process> {
    if IS_LINUX { list_from_proc() } else { list_from_ps() }
}

fn descendants(ancestor: u32) -> Vec<Process> {
    let mut others = processes();
    let mut family = Vec::new();
    let mut parents = vec![ancestor as i32];
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.id);
            family.push(child);
        }
    }
    family
}

fn list_from_proc() -> Vec<Process> {
    // SAFETY: the calls take no pointer.
    let [ticks_a_second, page_bytes] =
        [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as u64);
    let describe = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The name, which is field 2, may hold any bytes.
        let after_name = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<_> = after_name.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks: u64 = (14..=17).map(field).sum::<Option<_>>()?;
        let cpu = Duration::from_millis(ticks * 1000 / ticks_a_second);
        let usage = Usage { cpu, memory_bytes: field(24)? * page_bytes };
        Some(Process { id, parent: field(4)? as i32, is_asleep: fields[0] == "S", usage })
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(describe).collect()
}

fn list_from_ps() -> Vec<Process> {
    let describe = |row: &str| {
        let [id, parent, kilobytes, time, state] = row.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let mut parts = time.split(':').map(|part| part.parse::<f64>().ok());
        let seconds = parts.try_fold(0.0, |total, part| Some(total * 60.0 + part?))?;
        let memory_bytes = kilobytes.parse::<u64>().ok()? * 1024;
        let usage = Usage { cpu: Duration::from_secs_f64(seconds), memory_bytes };
        Some(Process {
            id: id.parse().ok()?,
            parent: parent.parse().ok()?,
            is_asleep: state.starts_with(['S', 'I']),
            usage,
        })
    };
    let mut ps = Command::new("ps");
    ps.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "rss=", "-o", "time=", "-o", "stat="]);
    let Ok(ps) = ps.stdout(Stdio::piped()).spawn() else {
        return Vec::new();
    };
    let own_id = ps.id() as i32;
    let table = ps.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    let rows = String::from_utf8_lossy(&table);
    rows.lines().filter_map(describe).filter(|process| process.id != own_id).collect()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn ps_agrees_with_proc() {
        let id = std::process::id() as i32;
        let [proc, ps] = [super::list_from_proc(), super::list_from_ps()]
            .map(|list| list.into_iter().find(|process| process.id == id).unwrap());
        assert_eq!(proc.parent, ps.parent);
        assert!(proc.usage.memory_bytes > 1 << 20);
        assert!(proc.usage.memory_bytes.abs_diff(ps.usage.memory_bytes) < 8 << 20);
    }
}
