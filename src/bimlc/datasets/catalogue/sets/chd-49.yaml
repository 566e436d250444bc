domain: medicine
credit: Shao et al. 2013
citation: >-
  H. Shao, G.Z. Li, G.P. Liu, Y.Q. Wang. Symptom selection for multi-label data of inquiry diagnosis
  in traditional chinese medicine. Science China Information Sciences 56(5), 2013
licence: not stated
shape: [555, 49, 6]
content: "c61aceb0e2926833"
files:
  CHD_49-train.arff:
    - sha256:d02d5c4eff1a0005d8560bac52fe8658c11731fe5c25c71394d6d4b540dbeae3
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/CHD_49/CHD_49-train.arff
  CHD_49-test.arff:
    - sha256:19cb15518753dcff87b85c4092fbf138dfa6b19dcc59179ea84a95776b65bfdc
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/CHD_49/CHD_49-test.arff
  CHD_49.xml:
    - sha256:5fbf7b5173a5e3cc0f5415fb276eb92fa9155000ebe2371ea8da0378b337a1cc
    - https://raw.githubusercontent.com/JiaxuanGood/MLDE/4e8b1f73b9b438a06364326c999808bc5b539371/data/CHD_49/CHD_49.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 0
  test_rows: 372-554
