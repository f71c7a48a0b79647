"""Reading and writing files. It knows neither Orange nor Qt."""
