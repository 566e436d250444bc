"""Label space reduction, as studied by Chen & Lin (2012)."""
