"""From the options that shape a table to a link's steps, and the files behind them."""

import hashlib
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.cli.inputs import file_bytes
from core.data.read import Dataset, read
from core.errors import SpecError
from core.shape.base import Files
from core.shape.join import table_to_join
from core.shape.keys import find_key
from core.shape.run import shaped
from core.spec.link import Link, Origin
from core.spec.reading import Reading
from core.spec.spec import Combine, PeriodName
from core.spec.steps import DateFrom, Join, OneRowEach, OtherFile, ShapingStep, Stack, Unpivot, other_files


class Shaper:
    """Shapes one dataset. It holds the files that the options name, by fingerprint."""

    def __init__(self, dataset: Dataset, link: Link, options: Namespace) -> None:
        self._dataset, self._link = dataset, link
        self.paths = {"": Path(options.file or link.source.name)}
        self._read: dict[tuple[str, Reading], Dataset] = {}
        self.steps = list(link.steps)
        self._take(options.shaping or ())
        self._state_keys()

    def shaped(self, *more: ShapingStep) -> tuple[Dataset, Link]:
        """Returns the table after the steps, and the link that has them."""
        link = self._link.but(steps=(*self.steps, *more))
        if link.steps and link.source.origin is Origin.SHARED:
            raise SpecError("A shared table cannot be shaped again; start from its file.")
        if any(fingerprint not in self.paths for fingerprint in other_files(link.steps)):
            raise SpecError("The link needs more than one file; name the others with --join or --stack, in its order.")
        return shaped(self._dataset, link.steps, self._files), link

    @property
    def _files(self) -> Files:
        names = {fingerprint: path.name for fingerprint, path in self.paths.items()}
        return Files(names, self._open, self._link.reading, self._dataset.sheet)

    def _open(self, file: OtherFile, reading: Reading) -> Dataset:
        if (key := (file.fingerprint, reading)) not in self._read:
            self._read[key] = read(file_bytes(self.paths[file.fingerprint], mapped=True), reading)
        return self._read[key]

    def _take(self, given: Iterable[tuple[str, list[str]]]) -> None:
        steps, last = self.steps, -1
        for option, values in given:
            if option in ("join", "stack"):
                last = self._take_file(Join if option == "join" else Stack, values[0])
            elif option in _REFINING:
                if last < 0 or not isinstance(steps[last], _REFINING[option]):
                    raise SpecError(f"--{option} must follow --{_REFINING[option].key}.")
                steps[last] = _refined(steps[last], option, values[0])
            else:
                steps += self._new_steps(option, values)
                last = len(steps) - 1

    def _take_file(self, kind: type[Join | Stack], path: str) -> int:
        """The file stands in for the next that the link needs, or else makes a new step. Returns that step's place."""
        fingerprint = hashlib.sha256(file_bytes(Path(path), mapped=True)).hexdigest()[:12]
        waiting = [
            (k, s) for k, s in enumerate(self.steps) if isinstance(s, kind) and s.file.fingerprint not in self.paths
        ]
        self.paths[fingerprint] = Path(path)
        if not waiting:
            self.steps.append(kind(OtherFile(fingerprint)))
            return len(self.steps) - 1
        place, step = next((pair for pair in waiting if pair[1].file.fingerprint == fingerprint), waiting[0])
        self.steps[place] = replace(step, file=replace(step.file, fingerprint=fingerprint))
        return place

    def _state_keys(self) -> None:
        """A link names the keys that were found, so that they hold for next month's file."""
        for place, step in enumerate(self.steps):
            if isinstance(step, Join) and not step.on and set(other_files(tuple(self.steps))) <= set(self.paths):
                so_far = shaped(self._dataset, tuple(self.steps[:place]), self._files).table
                self.steps[place] = replace(step, on=find_key(so_far, table_to_join(step, self._files).table))

    def _new_steps(self, option: str, values: list[str]) -> list[ShapingStep]:
        if option == "stack-sheets":
            if not (others := self._dataset.other_sheets):
                raise SpecError("--stack-sheets needs a workbook with several sheets.")
            return [Stack(OtherFile(sheet=sheet)) for sheet in others]
        if option == "unpivot":
            return [Unpivot(*values)]
        return [DateFrom(tuple(values)) if option == "date-from" else OneRowEach(tuple(dict.fromkeys(values)))]


_REFINING: dict[str, type[Join | OneRowEach]] = {
    "on": Join,
    "join-sheet": Join,
    "repeats": Join,
    "how": OneRowEach,
    "per": OneRowEach,
}


def _refined(step: Any, option: str, value: str) -> ShapingStep:
    match option:
        case "on":
            ours, _, theirs = value.partition("=")
            return replace(step, on=tuple(dict.fromkeys([*step.on, (ours, theirs or ours)])))
        case "join-sheet":
            return replace(step, file=replace(step.file, sheet=value))
        case "per":
            return replace(step, period=PeriodName(value))
    return replace(step, **{option: Combine(value)})
