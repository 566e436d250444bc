domain: biology
credit: Xu et al. 2016
citation: >-
  Jianhua Xu, Jiali Liu, Jing Yin, and Chengyu Sun. A multi-label feature extraction algorithm via
  maximizing feature variance and feature-label dependence simultaneously. Knowledge-Based Systems,
  98: pp. 172–184, 2016
licence: not stated
shape: [978, 440, 12]
content: "0eb403c4442e5e00"
files:
  PlantPseAAC-train.arff:
    - sha256:9e60ca2bd69ccf2a841e82918a78374dc745845aa3d811c55a56872e95a3af09
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/PlantPseAAC/PlantPseAAC-train.arff
  PlantPseAAC-test.arff:
    - sha256:15753286fa24e7d17e2b92ada7811e3e62d25a9d7eaf0693a20a623e93793e10
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/PlantPseAAC/PlantPseAAC-test.arff
  PlantPseAAC.xml:
    - sha256:b0e0fb9eb88fc6e848a3f21fa6572ae169782edbf9277d0c12730979d9bafbf6
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/PlantPseAAC/PlantPseAAC.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 0
  test_rows: 644-977
