domain: text
credit: Pestian et al. 2007, through MULAN
citation: >-
  John P. Pestian, Christopher Brew, Pawel Matykiewicz, D. J. Hovermale, Neil Johnson, K. Bretonnel
  Cohen, and Wodzislaw Duch. A shared task involving multi-label classification of clinical free
  text. In Proceedings of the Workshop on BioNLP 2007: Biological, Translational, and Clinical
  Language Processing (BioNLP ’07), pp. 97–104, 2007
licence: not stated
shape: [978, 1449, 45]
content: "a9d5b6db6a10a7b4"
files:
  medical.arff:
    - sha256:ad0630a9a409ed0023c3bb56a0be7610b635c1ca185c6035e3b198b01167aac4
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/medical/medical.arff
  medical.xml:
    - sha256:51fa9d5c09e48caff3f0a0c75db1c9aa85944f8e35451f3ad8bd56fc422286ce
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/medical/medical.xml
split:
  by: MULAN
  also_in_training: 4
  test_rows: 0-644
