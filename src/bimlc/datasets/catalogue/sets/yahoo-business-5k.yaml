domain: text
credit: Ueda & Saito 2002
citation: >-
  N. Ueda, K. Saito: Parametric mixture models for multi-labeled text, In Neural Information
  Processing Systems (NIPS), pp. 737-744, 2002
licence: not stated
reduced: 5000 rows; not MULAN's larger version
shape: [5000, 438, 30]
content: "d353c36e81f1ef99"
files:
  Business.mat:
    - sha256:b91c9069b80ce0e56ec4b018714d252c19c3fe7cfeec70038088647e1c39b00e
    - https://raw.githubusercontent.com/peipeilihfut/PMLFS_Partial-Multi-Label-Feature-Selection/88e0711cfc9fca90abbbc77bf8528617bb1f7645/data/Business.mat
split:
  by: whoever reduced it
  also_in_training: 10
  test_rows: 2000-4999
