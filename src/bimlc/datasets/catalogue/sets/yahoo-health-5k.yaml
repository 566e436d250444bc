domain: text
credit: Ueda & Saito 2002
citation: >-
  N. Ueda, K. Saito: Parametric mixture models for multi-labeled text, In Neural Information
  Processing Systems (NIPS), pp. 737-744, 2002
licence: not stated
reduced: 5000 rows; not MULAN's larger version
shape: [5000, 612, 32]
content: "7e3426198297a0df"
files:
  Health.mat:
    - sha256:c60fc9fb960bd77a09961d84b29e9fa73a25445452742d5c784ffeae7f64075b
    - https://raw.githubusercontent.com/peipeilihfut/PMLFS_Partial-Multi-Label-Feature-Selection/88e0711cfc9fca90abbbc77bf8528617bb1f7645/data/Health.mat
split:
  by: whoever reduced it
  also_in_training: 14
  test_rows: 2000-4999
