domain: biology
credit: Xu et al. 2016
citation: >-
  Jianhua Xu, Jiali Liu, Jing Yin, and Chengyu Sun. A multi-label feature extraction algorithm via
  maximizing feature variance and feature-label dependence simultaneously. Knowledge-Based Systems,
  98: pp. 172–184, 2016
licence: not stated
shape: [978, 3091, 12]
content: "9c20b4408e8d16a1"
files:
  PlantGO-train.arff:
    - sha256:4a38793f02c5841fe327dbef986549b2aba33604f70f6b8f089d05c602c747ba
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/PlantGO/PlantGO-train.arff
  PlantGO-test.arff:
    - sha256:e6f758d16f77abcb1cffad812e24984d6e884d1d3ff77d84e918ddb4082bedba
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/PlantGO/PlantGO-test.arff
  PlantGO.xml:
    - sha256:b0e0fb9eb88fc6e848a3f21fa6572ae169782edbf9277d0c12730979d9bafbf6
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/PlantGO/PlantGO.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 33
  test_rows: 644-977
