//! Ctrl-C, and the other signals that ask a command to stop.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The shell's status for a command ended by Ctrl-C.
const INTERRUPTED_STATUS: i32 = 130;

/// A flag that Ctrl-C, SIGTERM and SIGHUP set. Once it is set, Ctrl-C ends the program. The other
/// two never do, since a closing terminal and a scheduler send several.
pub fn stop_flag() -> std::io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    flag::register_conditional_shutdown(SIGINT, INTERRUPTED_STATUS, stop.clone())?;
    flag::register(SIGINT, stop.clone())?;
    flag::register(SIGTERM, stop.clone())?;
    #[cfg(unix)]
    if !may_ignore_hangups() {
        flag::register(signal_hook::consts::SIGHUP, stop.clone())?;
    }
    Ok(stop)
}

/// A handler would undo `nohup`. Linux tells which signals are ignored; elsewhere, a command whose
/// output is a terminal does not run under `nohup`.
#[cfg(unix)]
fn may_ignore_hangups() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => ignored & (1 << (signal_hook::consts::SIGHUP - 1)) != 0,
        None => !std::io::stdout().is_terminal(),
    }
}
