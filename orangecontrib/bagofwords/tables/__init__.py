"""Reading and making Orange's tables. It knows no bag."""
