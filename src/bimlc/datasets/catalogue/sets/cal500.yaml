domain: music
credit: Turnbull et al. 2008
citation: >-
  Douglas Turnbull, Luke Barrington, David Torres and Gert Lanckriet. Semantic Annotation and
  Retrieval of Music and Sound Effects, IEEE Transactions on Audio, Speech and Language Processing
  16(2), pp. 467-476, 2008
licence: not stated
shape: [502, 68, 174]
content: "49807c3d11aed13e"
files:
  cal500.arff:
    - sha256:cfe6097ba5fd6e8584e54911ab9783dcab34e898446b7c9370c71d477eae56d3
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/cal500/cal500.arff
  cal500.xml:
    - sha256:877e128531268d7661faa3e44f7bb43cbcda829c0895e49879168775b192728c
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/cal500/cal500.xml
