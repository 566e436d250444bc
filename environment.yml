# conda env create -f environment.yml && conda activate bimlc
# Versions are the newest that fit; `make` installs the locked ones instead.
name: bimlc
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11
  - matplotlib-base>=3.9
  - numba>=0.61
  - numpy>=2.0
  - pandas>=2.2
  - scikit-learn>=1.7
  - scipy>=1.15
  - pip
  - pip:
      - --editable .  # brings Snakemake, scikit-multilearn and the rest of pyproject.toml
