domain: chemistry
credit: Blockeel et al. 1999
citation: >-
  H. Blockeel, S. Džeroski, J. Grbovic. Simultaneous prediction of multiple chemical parameters of
  river water quality with TILDE. LNCS 1704:32-40, 1999
licence: not stated
shape: [1060, 16, 14]
content: "29350344a30eb734"
files:
  Water_quality-train.arff:
    - sha256:a7ede12b6a8c7f20a5d910c16e6d25d8f98dbd624560c1aa720b5a9bb6d46e44
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/Water_quality/Water_quality-train.arff
  Water_quality-test.arff:
    - sha256:63598429984a0a2172ff065a41f5e6badb5af7ae9c71160e3228fb7ef51a2d34
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/Water_quality/Water_quality-test.arff
  Water_quality.xml:
    - sha256:6a09c567985732b1935fb54a755242340350bfc617d47fd474c516d09537233c
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/Water_quality/Water_quality.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 0
  test_rows: 710-1059
