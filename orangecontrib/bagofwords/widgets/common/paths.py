"""A setting for a file or folder that can move together with the workflow."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any


class MovablePath:
    """For a widget with a setting named `path_setting`, and beside it "relative_" and that name.

    Orange's RecentPath would do this, but it is pickled, and the canvas warns of such workflows.
    """

    path_setting: str
    workflowEnv: Any

    def restore_path(self) -> None:
        """The way from the workflow's folder is tried first."""
        absolute, relative = getattr(self, self.path_setting), getattr(self, self._relative_setting)
        if relative and (basedir := self.workflowEnv().get("basedir")):
            beside = Path(os.path.normpath(Path(basedir, relative)))
            if beside.exists() or not absolute:
                setattr(self, self.path_setting, str(beside))

    def store_path(self, path: str) -> None:
        setattr(self, self.path_setting, path)
        self.workflowEnvChanged("basedir", self.workflowEnv().get("basedir"), None)

    def workflowEnvChanged(self, key: str, value: str | None, _old: str | None) -> None:
        if key != "basedir":
            return
        relative = ""
        if value and (absolute := getattr(self, self.path_setting)):
            with suppress(ValueError):  # on Windows, another drive
                relative = Path(os.path.relpath(absolute, value)).as_posix()
        setattr(self, self._relative_setting, relative)

    @property
    def _relative_setting(self) -> str:
        return f"relative_{self.path_setting}"
