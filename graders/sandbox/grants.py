"""Works out what a confined process may read: the interpreter and its libraries, and nothing of ours."""

import site
import sys
import sysconfig
from collections.abc import Collection, Iterator
from pathlib import Path

from graders.sandbox.landlock import Access, Grant

_SYSTEM_FILES = (
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/mime.types",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/self/cmdline",  # TensorFlow aborts without it.
    "/proc/self/maps",
    "/proc/self/stat",
    "/proc/self/statm",
    "/proc/self/status",
    "/sys/devices/system/cpu",
    "/sys/devices/system/node",
    "/usr/share/zoneinfo",
)


def library_grants(protected: Collection[Path]) -> list[Grant]:
    """Call it once the runtime is imported, since it looks at which shared libraries are loaded."""
    paths = sysconfig.get_paths()
    standard = {Path(paths[key]).resolve() for key in ("stdlib", "platstdlib")}
    sites = {Path(path).resolve() for path in [*site.getsitepackages(), site.getusersitepackages()] if path in sys.path}
    # Other environments of the same interpreter may hold another copy of the labs.
    other_sites = {folder / "site-packages" for folder in standard} - sites
    withheld = {path.resolve() for path in protected} | other_sites
    roots = standard | sites | _shared_library_folders()
    readable = {path for root in roots for path in _around(root, withheld)}
    outermost = sorted(path for path in readable if readable.isdisjoint(path.parents))
    return [
        *((str(path), Access.READ) for path in outermost),
        *((str(path), Access.READ_DIR) for path in standard | sites),  # Python lists these to import from them.
        *((path, Access.READ) for path in _SYSTEM_FILES),
        ("/dev/null", Access.WRITE),
    ]


def _shared_library_folders() -> set[Path]:
    mapped = (line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines())
    return {Path(name).parent for name in mapped if name.startswith("/") and ".so" in Path(name).suffixes}


def _around(path: Path, withheld: Collection[Path]) -> Iterator[Path]:
    """The path itself or, if it holds something withheld, its other entries."""
    if any(path.is_relative_to(secret) for secret in withheld):
        return
    if not any(secret.is_relative_to(path) for secret in withheld):
        yield path
    elif path.is_dir():
        for entry in path.iterdir():
            target = entry.resolve()
            # A link to a folder above would lead round in circles.
            if not (entry.is_symlink() and any(secret.is_relative_to(target) for secret in withheld)):
                yield from _around(target, withheld)
