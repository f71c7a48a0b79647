"""Orange's results for many columns at once, each checked against Orange before its first use."""
