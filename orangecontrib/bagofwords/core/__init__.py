"""The engine: text to terms to counts to weights. It knows neither Orange nor Qt."""
