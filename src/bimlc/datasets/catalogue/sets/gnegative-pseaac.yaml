domain: biology
credit: Xu et al. 2016
citation: >-
  Jianhua Xu, Jiali Liu, Jing Yin, and Chengyu Sun. A multi-label feature extraction algorithm via
  maximizing feature variance and feature-label dependence simultaneously. Knowledge-Based Systems,
  98: pp. 172–184, 2016
licence: not stated
shape: [1392, 440, 8]
content: "2f471cec50e0e734"
files:
  GnegativePseAAC-train.arff:
    - sha256:86bf007f0b067aa06e0d952185fb161167c6f22a36aa7eb3a31ffe9e4fdbade8
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/GnegativePseAAC/GnegativePseAAC-train.arff
  GnegativePseAAC-test.arff:
    - sha256:42ead5862199723a544e703b71d10ea1f179df9cd76eb84fe67b27ed5ffbc669
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/GnegativePseAAC/GnegativePseAAC-test.arff
  GnegativePseAAC.xml:
    - sha256:3c57bdec353a4d6fae4f7a14dff53c91105c933676b9a3cb1e6330f92285c26a
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/GnegativePseAAC/GnegativePseAAC.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 0
  test_rows: 931-1391
