"""Times the product beside its peers. doc/speed.md has the method and the figures."""
