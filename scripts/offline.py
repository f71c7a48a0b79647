"""Lets tests, benchmarks and the demo run Orange without a display or a network."""

import os
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

_SETTINGS = TemporaryDirectory()


def allow_root() -> None:
    """Qt's web views refuse to start as root, as in a container, unless their sandbox is off."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")


def prepare() -> None:
    """Call this before anything imports Qt or Orange3-Text."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_QUICK_BACKEND", "software")
    os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu")
    if os.name == "nt":  # without a display Qt would find no font there, and draw wide boxes
        os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))
    allow_root()

    # Qt would load the system's expat, which can be too old for a Python from conda-forge.
    import pyexpat  # noqa: F401

    # isort: split
    import AnyQt.QtWebEngineWidgets  # noqa: F401 - Qt wants it before the application exists
    import nltk
    import requests
    import serverfiles
    from AnyQt.QtCore import QT_VERSION, QSettings
    from orangewidget.settings import set_widget_settings_dir_components

    if QT_VERSION < 0x60000:  # without a display it takes a font of 12 points, where Qt 6 takes 9
        os.environ.setdefault("QT_FONT_DPI", "72")

    # Widgets must start from their defaults, not from what the user last chose in Orange.
    set_widget_settings_dir_components(_SETTINGS.name, "")
    QSettings.setDefaultFormat(QSettings.IniFormat)  # File keeps its recent files there
    QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, _SETTINGS.name)

    def no_server(*_args: Any, **_kwargs: Any) -> NoReturn:
        raise requests.ConnectionError("offline")

    # On import, Orange3-Text downloads NLTK's data and asks a server for its list of lemmatizers.
    nltk.download = lambda *_args, **_kwargs: True
    serverfiles.ServerFiles.listfiles = no_server
