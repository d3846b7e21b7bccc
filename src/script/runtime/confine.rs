//! Gives up all that the script process does not need, in case a script ever gets out of the interpreter.

use crate::limits::LIMITS;

/// The most memory that a script process may take. The scripts' own budgets end them long before, so this only catches
/// what those do not count.
const MOST_BYTES: u64 = LIMITS.scripts as u64 * LIMITS.script_memory.running as u64 + (1 << 30);

/// Confines this process to computing and to the pipes that it has. Every thread must be running already.
///
/// A restriction that the system does not offer is left out: scripts have no way to name a file or a host in any case.
pub fn confine() {
    #[cfg(unix)]
    limit_resources();
    #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")))]
    let _ = allow_only_computing();
}

/// Whether this process has more memory than it may. Linux refuses it any more, but macOS and Windows have to be asked.
pub fn is_out_of_memory() -> bool {
    #[cfg(target_os = "linux")]
    return false;
    #[cfg(not(target_os = "linux"))]
    return memory_stats::memory_stats().is_some_and(|used| used.physical_mem as u64 > MOST_BYTES);
}

#[cfg(unix)]
fn limit_resources() {
    use rustix::process::{Resource, Rlimit, setrlimit};

    let none = [Resource::Nofile, Resource::Fsize, Resource::Core, Resource::Nproc].map(|resource| (resource, 0));
    for (resource, most) in none.into_iter().chain([(Resource::Data, MOST_BYTES)]) {
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}

/// Refuses all other system calls, on the processors that seccompiler knows.
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")))]
fn allow_only_computing() -> Result<(), Box<dyn std::error::Error>> {
    use libc::{
        EPERM, SYS_brk, SYS_clock_gettime, SYS_clock_nanosleep, SYS_exit, SYS_exit_group, SYS_futex, SYS_getrandom,
        SYS_madvise, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_munmap, SYS_nanosleep, SYS_read, SYS_restart_syscall,
        SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sched_yield, SYS_sigaltstack, SYS_write,
    };
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let calls = [
        &[SYS_read, SYS_write, SYS_getrandom, SYS_exit, SYS_exit_group][..],
        &[SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise],
        &[SYS_futex, SYS_sched_yield, SYS_clock_gettime, SYS_clock_nanosleep, SYS_nanosleep, SYS_restart_syscall],
        &[SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack],
    ];
    let allowed = calls.concat().into_iter().map(|call| (call, Vec::new())).collect();
    let (refusal, machine) = (SeccompAction::Errno(EPERM as u32), std::env::consts::ARCH.try_into()?);
    let filter: BpfProgram = SeccompFilter::new(allowed, refusal, SeccompAction::Allow, machine)?.try_into()?;
    Ok(seccompiler::apply_filter_all_threads(&filter)?)
}
