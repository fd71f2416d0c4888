"""Move a forked process into a bubblewrap sandbox that is already standing (Linux only).

bubblewrap can only start a program, and starting Python with its libraries takes ten times as long
as a typical notebook. So bubblewrap starts a placeholder, and a fork of the warm parent joins the
placeholder's namespaces, as ``nsenter`` would, and then gives up every privilege.
"""

import ctypes
import os
from pathlib import Path

MEMORY = 2 * 2**30  # for each process, beyond the libraries that it starts with
PROCESSES = 32  # threads count too
DISK = 256 * 2**20
NOBODY = 65534
DATA = "/whichmodel-data"  # a name that covers nobody's Python

# From <linux/nsfs.h>, <linux/sched.h>, <linux/prctl.h> and <linux/capability.h>.
NS_GET_USERNS = 0xB701
CLONE_NEWUSER = 0x10000000
PR_SET_NO_NEW_PRIVS = 38
CAPABILITY_VERSION_3 = 0x20080522


def _call(name: str, *args: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*args) != 0:
        raise OSError(f"{name}: {os.strerror(ctypes.get_errno())}")


def enter(placeholder: int) -> None:
    """Return in a new process inside the sandbox. The caller's process waits for it and exits."""
    import fcntl  # Windows has neither, and must be able to import this module
    import resource

    root = os.getuid() == 0
    Path("/proc/self/oom_score_adj").write_bytes(b"1000")  # if memory runs out, this goes first
    pages = int(Path("/proc/self/statm").read_bytes().split()[0])
    kinds = ("mnt", "pid", "net", "ipc", "uts")
    spaces = [os.open(f"/proc/{placeholder}/ns/{kind}", os.O_RDONLY) for kind in kinds]
    if not root:  # the right to join comes with the user namespace that owns the others
        spaces.insert(0, fcntl.ioctl(spaces[0], NS_GET_USERNS))
    for space in spaces:
        _call("setns", space, 0)
    os.closerange(3, resource.getrlimit(resource.RLIMIT_NOFILE)[0])
    if os.fork():  # only children land in the new process namespace
        os.closerange(0, 3)
        os.wait()
        os._exit(0)
    os.setsid()
    _drop_privileges(root)
    for limit, value in {
        resource.RLIMIT_AS: pages * resource.getpagesize() + MEMORY,
        resource.RLIMIT_NPROC: PROCESSES,
        resource.RLIMIT_FSIZE: DISK,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_CORE: 0,
    }.items():
        hard = resource.getrlimit(limit)[1]
        value = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(limit, (value, value))


def _drop_privileges(root: bool) -> None:
    if root:  # the kernel exempts root from the cap on processes
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    # A user namespace of its own has its own count of processes and no say over the mounts.
    # With no user mapped into it, it cannot make further namespaces either.
    _call("unshare", CLONE_NEWUSER)
    _call("prctl", PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())
