domain: biology
credit: Xu et al. 2016
citation: >-
  Jianhua Xu, Jiali Liu, Jing Yin, and Chengyu Sun. A multi-label feature extraction algorithm via
  maximizing feature variance and feature-label dependence simultaneously. Knowledge-Based Systems,
  98: pp. 172–184, 2016
licence: not stated
shape: [207, 749, 6]
content: "0f2545f2d6ff2b90"
files:
  VirusGO-train.arff:
    - sha256:e6ebf3466ec805d9f17eec12e9e5d5ffc73d0f9366641997dbdc9ffecc566e3f
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/VirusGO/VirusGO-train.arff
  VirusGO-test.arff:
    - sha256:f49570044bb947544633591290e19ce6bb62a7c42258c94c63447225d0df2e3e
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/VirusGO/VirusGO-test.arff
  VirusGO.xml:
    - sha256:f16434262039db67140896f29c923345049ea66fc07ac7c914549b861bdb680e
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/VirusGO/VirusGO.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 8
  test_rows: 131-206
