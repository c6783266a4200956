"""The system calls that a confined process may make. Whatever is not named here fails."""

import errno
import fcntl
import mmap
import os
import socket
import termios

import pyseccomp
from pyseccomp import EQ, MASKED_EQ, NE, Arg

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir rename renameat renameat2 unlink unlinkat rmdir ftruncate fadvise64
    brk munmap mremap mprotect madvise membarrier get_mempolicy
    futex set_robust_list set_tid_address rseq gettid sched_yield getcpu exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom recvmsg shutdown getsockname getsockopt
    getpid getppid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo
    sched_get_priority_max sched_get_priority_min
"""
# Landlock does not govern these, yet libraries make them in passing, as when they copy a file. They report
# success and do nothing.
_IGNORED = "chmod fchmod fchmodat flock"
# The rest say "not implemented", which makes the C library fall back to an older call: clone3 to clone, say,
# whose flags a filter can read. These say "not permitted", which tells a learner more.
_REFUSED = "socket fork vfork execve execveat kill tkill tgkill ptrace"

_CLONE_THREAD, _CLONE_FILES, _CLONE_NEW_NAMESPACES = 0x10000, 0x400, 0x7E020000
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_OWNER_ACCESS = 0o700


def compile_filter() -> bytes:
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.ENOSYS))
    for names, action in (
        (_ALLOWED, pyseccomp.ALLOW),
        (_IGNORED, pyseccomp.ERRNO(0)),
        ("listxattr llistxattr flistxattr", pyseccomp.ERRNO(errno.ENOTSUP)),  # What shutil.copy2 tolerates.
        (_REFUSED, pyseccomp.ERRNO(errno.EPERM)),
    ):
        for name in names.split():
            rules.add_rule(action, name)
    for name, conditions in _allowed_with_arguments():
        rules.add_rule(pyseccomp.ALLOW, name, *conditions)
    rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0))
    # Without times it must fail, or Path.touch would take a missing file for an existing one.
    rules.add_rule(pyseccomp.ERRNO(0), "utimensat", Arg(2, NE, 0))
    for lock in (fcntl.F_SETLK, fcntl.F_SETLKW):
        rules.add_rule(pyseccomp.ERRNO(0), "fcntl", Arg(1, EQ, lock))
    with open(os.memfd_create("filter"), "w+b") as exported:
        rules.export_bpf(exported)
        exported.seek(0)
        return exported.read()


def _allowed_with_arguments() -> list[tuple[str, list[Arg]]]:
    thread = _CLONE_THREAD | _CLONE_FILES
    # Before ABI 3, Landlock lets a file that is opened only for reading be truncated.
    openings = [os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_TRUNC]
    # Not F_SETOWN, which aims signals at another process, nor leases and notifications.
    controls = [
        fcntl.F_DUPFD,
        fcntl.F_DUPFD_CLOEXEC,
        fcntl.F_GETFD,
        fcntl.F_SETFD,
        fcntl.F_GETFL,
        fcntl.F_SETFL,
    ]
    requests = [termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS]
    return [
        ("clone", [Arg(0, MASKED_EQ, thread | _CLONE_NEW_NAMESPACES, thread)]),
        # Shared memory can outlive its mapping, and so hide from the meter.
        ("mmap", [Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0)]),
        # A datagram socket could send to any address, even as one of a pair.
        ("socketpair", [Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)]),
        # A folder that its owner cannot list would hide from the meter too.
        ("mkdir", [Arg(1, MASKED_EQ, _OWNER_ACCESS, _OWNER_ACCESS)]),
        ("mkdirat", [Arg(2, MASKED_EQ, _OWNER_ACCESS, _OWNER_ACCESS)]),
        # Process 0 is the caller. Limits can be read, and not set.
        ("prlimit64", [Arg(0, EQ, 0), Arg(2, EQ, 0)]),
        *((name, [Arg(0, EQ, 0)]) for name in ("sched_getaffinity", "sched_getparam", "sched_getscheduler")),
        *(("open", [Arg(1, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, flags)]) for flags in openings),
        *(("openat", [Arg(2, MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, flags)]) for flags in openings),
        *(("fcntl", [Arg(1, EQ, control)]) for control in controls),
        *(("ioctl", [Arg(1, EQ, request)]) for request in requests),
        *(("prctl", [Arg(0, EQ, option)]) for option in (_PR_SET_NAME, _PR_GET_NAME)),
    ]
