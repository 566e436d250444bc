domain: biology
credit: Elisseeff & Weston 2001, through MULAN
citation: >-
  Andre Elisseeff and Jason Weston. A kernel method for multi-labelled classification. In Advances
  in Neural Information Processing Systems, 14: pp. 681–687, 2001
licence: not stated
shape: [2417, 103, 14]
content: "9a5727f7e98fd491"
fallback: yeast.csv.gz
files:
  yeast.arff:
    - sha256:55c07a3b6ff885ae338fb6987a1d57f55572b29809922c2822c4885c61230dd7
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/yeast/yeast.arff
  yeast.xml:
    - sha256:c3056cc26444b5158b1588d1b73bec9c45429e10f0957ad085903423cb81f247
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/yeast/yeast.xml
  yeast.csv.gz:
    - sha256:2969cb4bab877a27adcbe17871fa0b378a1e54b98816cd6106b542ee450a1c09
    - pypi:river==0.26.1/river/datasets/yeast.csv.gz
split:
  by: MULAN
  also_in_training: 0
  test_rows: 0-916
