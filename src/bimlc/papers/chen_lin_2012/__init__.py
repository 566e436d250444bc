"""Chen & Lin, "Feature-aware label space dimension reduction", 2012."""
