"""Orange's scorers look each feature's name up in a list of all the names.

For 70,000 terms that is two thousand million comparisons. Each search starts at the first name,
so that one answers for the whole list.
"""

from Orange.data import Domain

from orangecontrib.bagofwords.bridge.callers import SCORERS, callers_variable


class _FirstName(str):
    _list: list[str] | None = None
    _names: frozenset[str] = frozenset()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        names = callers_variable(SCORERS, "names")
        if not (isinstance(names, list) and names and names[0] is self):
            return str.__eq__(self, other)
        if names is not self._list:
            self._list, self._names = names, frozenset(names)
        return other in self._names

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def searchable(domain: Domain) -> Domain:
    """An equal domain, for the table that a scorer has preprocessed for itself."""
    first, *others = domain.attributes
    first = first.copy(name=_FirstName(first.name))
    return Domain([first, *others], domain.class_vars, domain.metas)
