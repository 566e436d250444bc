domain: text
credit: Lang 2008
citation: >-
  K. Lang. 2008. The 20 newsgroup dataset. http://people.csail.mit.edu/jrennie/20Newsgroups/
licence: not stated
shape: [19300, 1006, 20]
content: "015083693a66f619"
files:
  20ng-train.arff:
    - sha256:6a1c0faba893814f957339f6adc0de51ba2b1e29333b9d405cb55e7cdb2427d0
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/20ng-train.arff
  20ng-test.arff:
    - sha256:a5c2a90cd12ad7e582833222a37cfe86965ef0c6cac8db81a96ca81d63fb9d93
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/20ng-test.arff
  20ng.xml:
    - sha256:f23d3941fb21e9d0213ccefd3c203ae60ca79d17fd301f6b862be85a0e51c4eb
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/20ng.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 13
  test_rows: 12933-19299
