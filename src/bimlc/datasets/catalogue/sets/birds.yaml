domain: audio
credit: Briggs et al. 2013
citation: >-
  Forrest Briggs et al. The 9th annual MLSP competition: New methods for acoustic classification of
  multiple simultaneous bird species in a noisy environment. In IEEE International Workshop on
  Machine Learning for Signal Processing, pp. 1–8, 2013
licence: not stated
shape: [645, 271, 19]
content: "7f5a5e693d31feb9"
files:
  birds-train.arff:
    - sha256:8f215db6ee163149901e753977f631ba8bea0e0e8e1abc42b234414822f8ae36
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/birds/birds-train.arff
  birds-test.arff:
    - sha256:51ba6326d65ccdd7c755b6461280eb6d2769c7f59d8e12fd4250f91e6ca28326
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/birds/birds-test.arff
  birds.xml:
    - sha256:0f4ea547b2b3d538c8402662daf689e0d4520cc8b4f5ba113c2e7c01700f010f
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/birds/birds.xml
split:
  by: MULAN
  also_in_training: 0
  test_rows: 322-644
