domain: text
credit: Srivastava & Zane-Ulman 2005
citation: >-
  A. Srivastava, B. Zane-Ulman: Discovering recurring anomalies in text reports regarding complex
  space systems. In: IEEE Aerospace Conference, 2005
licence: not stated
reduced: 500 selected features
shape: [28596, 500, 22]
content: "b2a99fd25889670d"
files:
  tmc2007-500-train.arff:
    - sha256:edfe7b7615c6f80e54c92a214437610d1ae36560c5cc6c4253b51c434d258273
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/tmc2007/tmc2007-500-train.arff
  tmc2007-500-test.arff:
    - sha256:b24f9c3f1eba77c9da0bbaff093ba41d331b7351be0167a8e1e3852c62e25e38
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/tmc2007/tmc2007-500-test.arff
  tmc2007-500.xml:
    - sha256:cb6a67c8ae72fd9b47d89f77aa5b7f6cafb4ba9c20b1124c65a95a3f2caec38d
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/tmc2007/tmc2007-500.xml
split:
  by: MULAN
  also_in_training: 108
  test_rows: 21519-28595
