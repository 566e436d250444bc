domain: text
credit: Joachims 1998
citation: >-
  Thorsten Joachims, Text Categorization with Support Vector Machines: Learning with Many Relevant
  Features. In Proceeding of the European Conference on Machine Learning (ECML), 1998
licence: not stated
shape: [13929, 1002, 23]
content: "3423125bd3ef3b44"
files:
  ohsumed-train.arff:
    - sha256:d8cca1af7ec94bf7f428de30042d44ca560c74a3ef62862296e87610a691ef1d
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/ohsumed-train.arff
  ohsumed-test.arff:
    - sha256:6bfb4534a94bace93e3320b4759479fbc283ca32c6155c5ccb984b7e01534380
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/ohsumed-test.arff
  ohsumed.xml:
    - sha256:d94524f27a1d49510e5477c5b1f67f63c780d1e84fe12a658acaa4c1acb4ee9e
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/ohsumed.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 0
  test_rows: 9301-13928
