domain: text
credit: Tsoumakas et al. 2008, through MULAN
citation: >-
  G. Tsoumakas, I. Katakis, and I. Vlahavas. Effective and Efficient Multilabel Classification in
  Domains with Large Number of Labels. In Proc. ECML/PKDD 2008 Workshop on Mining Multidimensional
  Data, 2008
licence: not stated
shape: [16105, 500, 983]
content: "2b76d36864cd79fb"
files:
  delicious.arff:
    - sha256:b944de0bca910050c11d97eed57d17b073110ea3646a587f3d15d127cf581aab
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/delicious/delicious.arff
  delicious.xml:
    - sha256:4e0c0f93c7d86a39b9fca4aaefaa00e9428f2c80277732dfbf03ca48e2c14da2
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/delicious/delicious.xml
split:
  by: MULAN
  also_in_training: 63
  test_rows: 12920-16104
