domain: music
credit: Trohidis et al. 2008, through MULAN
citation: >-
  K. Trohidis, G. Tsoumakas, G. Kalliris, I. Vlahavas. Multilabel classification of music into
  emotions. ISMIR 2008
licence: not stated
shape: [593, 72, 6]
content: "b3ac5497ff3baba7"
files:
  emotions.arff:
    - sha256:6f2f790047073d1293ac0872c0d55f2dc98b6177802fc96c6b66b309dfee1e4b
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/emotions/emotions.arff
  emotions.xml:
    - sha256:dbce8e6ccbbb2fcbfd9e9edbb230d7ed12692c6e13f59fdbc0161fa9b6cf2dc0
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/emotions/emotions.xml
split:
  by: MULAN
  also_in_training: 0
  test_rows: 391-592
