"""Lets tests, benchmarks and the demo run Orange without a display or a network."""

import os
from typing import Any, NoReturn


def prepare() -> None:
    """Call this before anything imports Qt or Orange3-Text."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_QUICK_BACKEND", "software")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    os.environ.setdefault("QTWEBENGINE_CHROMIUM_FLAGS", "--disable-gpu" + " --no-sandbox" * is_root)

    import AnyQt.QtWebEngineWidgets  # noqa: F401 - Qt wants it before the application exists
    import nltk
    import requests
    import serverfiles

    def no_server(*_args: Any, **_kwargs: Any) -> NoReturn:
        raise requests.ConnectionError("offline")

    # On import, Orange3-Text downloads NLTK's data and asks a server for its list of lemmatizers.
    nltk.download = lambda *_args, **_kwargs: True
    serverfiles.ServerFiles.listfiles = no_server
