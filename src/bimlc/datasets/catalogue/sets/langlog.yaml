domain: text
credit: Read 2010
citation: >-
  Jesse Read. Scalable multi-label classification. PhD Thesis, University of Waikato, 2010
licence: not stated
shape: [1460, 1004, 75]
content: "c1a08f47ce7114b6"
files:
  llog.arff:
    - sha256:c680833ef5163d67a6a13c06c277420abb125c164a30b0fcf874383324d3cf95
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/llog.arff
  llog.xml:
    - sha256:5110d363b6d047c96ca27769d7f033cd8c195e9701e7107e1071d4b7ae51195b
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/llog.xml
