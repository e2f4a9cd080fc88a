"""What readers and writers of files share."""

from __future__ import annotations

import contextlib
import contextvars
import glob
import os
import secrets
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from skyvale.core.errors import FileError, SkyvaleError, brief, printable, reason_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

FileName = str | os.PathLike[str]

_inputs: contextvars.ContextVar[tuple[Path, ...]] = contextvars.ContextVar("inputs", default=())

DRAFTS = "." + "[0-9a-f]" * 12 + ".part*"  # The pattern of `replacing`'s temporary names.


def checked_path(name: str, value: object) -> Path:
    """The argument of that `name` as a path."""
    if isinstance(value, str | os.PathLike) and "\0" not in str(os.fspath(value)):
        return Path(value)
    raise SkyvaleError(f"{name} must be a path, not {brief(value)}")


def suffix_of(path: Path) -> str:
    return path.suffix.lower()


def existing_file(path: FileName) -> Path:
    """The real path of a file that the user named."""
    try:
        real = Path(os.path.realpath(path, strict=True))
    except (OSError, ValueError, TypeError) as error:
        reason = getattr(error, "strerror", None) or "it is not a path"
        raise SkyvaleError(printable(f"cannot open {path}: {reason}")) from None
    if not real.is_file():
        raise SkyvaleError(printable(f"cannot open {path}: it is not a file"))
    return real


def read_text(path: Path, limit: int) -> str:
    """The text of a UTF-8 file of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise FileError(f"the file is larger than the limit of {limit >> 20} MiB", path)
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError("the file is not UTF-8 text; save it as UTF-8", path, line) from None
    except OSError as error:
        raise FileError(f"the file cannot be read: {error.strerror}", path) from None


@contextlib.contextmanager
def replacing(path: FileName) -> Iterator[Path]:
    """A temporary path, with the same suffix, that becomes `path` if the block succeeds."""
    with replacing_together() as draft_of:
        yield draft_of(path)


@contextlib.contextmanager
def replacing_together(touches: bool = True) -> Iterator[Callable[[FileName], Path]]:
    """As `replacing`, for each path that the function is given. None moves before all are whole.

    An `OSError` in the block is blamed on the latest path. Unless it `touches` the temporary files,
    the block must make them.
    """
    targets: dict[Path, _Target] = {}  # By their drafts, until those have moved.
    latest: FileName = ""

    def draft_of(path: FileName) -> Path:
        nonlocal latest
        latest = path
        target = _target_of(path)
        draft = target.path.with_name(f".{secrets.token_hex(6)}.part{Path(path).suffix}")
        targets[draft] = target
        if touches:
            draft.touch(exist_ok=False)
        return draft

    try:
        yield draft_of
        try:
            _move_all(targets)
        except KeyboardInterrupt:  # Half a set is worse than the old one or the new.
            _move_all({draft: target for draft, target in targets.items() if draft.exists()})
            raise
    except OSError as error:
        reason = reason_of(error)
        is_lost = isinstance(error, FileNotFoundError | NotADirectoryError)
        if is_lost and not Path(os.path.realpath(latest)).parent.is_dir():
            reason = "its folder does not exist"
        raise SkyvaleError(f"cannot write {latest}: {reason}") from None
    finally:
        for draft in targets:
            with contextlib.suppress(OSError):
                draft.unlink()


class _Target(NamedTuple):
    path: Path
    mode: int | None  # Of the file that is there.


def _target_of(path: FileName) -> _Target:
    """A new file takes one call of the system, since each makes this thread wait its turn again."""
    given = Path(path).absolute()
    if ".." not in given.parts and not os.path.lexists(given):
        return _Target(given, None)
    real = Path(os.path.realpath(path))  # A link stays, and is written through.
    if not real.exists():
        return _Target(real, None)
    _check_replaceable(real)
    return _Target(real, stat.S_IMODE(real.stat().st_mode))


def _move_all(targets: dict[Path, _Target]) -> None:
    for draft, target in list(targets.items()):
        if target.mode is not None:
            with contextlib.suppress(OSError):  # There may be no modes on its disk.
                draft.chmod(target.mode)
        draft.replace(target.path)
        del targets[draft]


def _check_replaceable(target: Path) -> None:
    if not target.is_file():
        raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
    if any(source.exists() and target.samefile(source) for source in _inputs.get()):
        raise OSError("the scene is read from it")


@contextlib.contextmanager
def keeping(inputs: Iterable[Path]) -> Iterator[None]:
    """Have `replacing` refuse these files, in this thread."""
    token = _inputs.set(tuple(inputs))
    try:
        yield
    finally:
        _inputs.reset(token)


def write_whole(path: FileName, data: bytes | NDArray[Any]) -> None:
    with replacing_together(touches=False) as draft_of, draft_of(path).open("xb") as draft:
        draft.write(data if isinstance(data, bytes) else data.data)


class _Tried(Exception):
    """Leaves `replacing` before it replaces anything."""


def check_writable(path: FileName) -> None:
    """Raise now what `replacing` would raise once the work is done. Nothing is changed."""
    with contextlib.suppress(_Tried), replacing(path):
        raise _Tried


def numbered(path: Path, number: int, count: int) -> Path:
    """The name of one of `count` files in a sequence. The names sort in order."""
    return path.with_name(f"{path.stem}_{number:0{max(len(str(count - 1)), 4)}}{path.suffix}")


def check_sequence(path: Path, count: int) -> None:
    """As `check_writable`, for those of the `numbered` files that are there already."""
    for old in path.parent.glob(f"{glob.escape(path.stem)}_*"):
        number = old.stem.rpartition("_")[2]
        if number.isdecimal() and int(number) < count and old == numbered(path, int(number), count):
            check_writable(old)


def refuse_lfs_pointer(start: bytes) -> None:
    """`start` is the first 24 bytes of a file that should be binary."""
    if start.startswith(b"version https://git-lfs"):
        raise ValueError("it is a Git LFS pointer; run 'git lfs pull'")
