"""scikit-learn estimators and their solvers. Nothing here imports the rest of the package."""
