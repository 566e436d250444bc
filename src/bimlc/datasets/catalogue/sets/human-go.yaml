domain: biology
credit: Xu et al. 2016
citation: >-
  Jianhua Xu, Jiali Liu, Jing Yin, and Chengyu Sun. A multi-label feature extraction algorithm via
  maximizing feature variance and feature-label dependence simultaneously. Knowledge-Based Systems,
  98: pp. 172–184, 2016
licence: not stated
shape: [3106, 9844, 14]
content: "37e5d22ecce8d365"
files:
  HumanGO-train.arff:
    - sha256:4e9e33b5f13d3ea9fa3bf564a39a1c7048daf9ca4bd693d995a6ad843ad51960
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/HumanGO/HumanGO-train.arff
  HumanGO-test.arff:
    - sha256:c8aa0921ec9861f4a504a0eb68d1a3d28473c9a0c09fb479b33554a7d104ba6b
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/HumanGO/HumanGO-test.arff
  HumanGO.xml:
    - sha256:13fe2a7b242423a5ad41d5675f13ae17a2dbeb15e4be9e1cdb6319b21a146088
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/HumanGO/HumanGO.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 20
  test_rows: 2053-3105
