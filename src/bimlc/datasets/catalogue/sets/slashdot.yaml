domain: text
credit: Read 2010
citation: >-
  Jesse Read. Scalable multi-label classification. PhD Thesis, University of Waikato, 2010
licence: not stated
shape: [3782, 1079, 22]
content: "f36f9c288c208dd6"
files:
  SLASHDOT-F.arff:
    - sha256:34159872618a6164f7a98ad3fdd4374f34a3b261678129227db378eec20ac36d
    - https://raw.githubusercontent.com/abuyukcakir/gooweml/544122a6985949162373948ca6f0abacead47526/datasets/SLASHDOT-F.arff
