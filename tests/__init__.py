"""A regular package, so that it wins over the stray `tests` that a dependency installs."""
