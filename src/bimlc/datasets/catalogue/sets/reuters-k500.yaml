domain: text
credit: Tsoumakas & Vlahavas 2007
citation: >-
  Grigorios Tsoumakas and Ioannis Vlahavas. Random k-Labelsets: An Ensemble Method for Multilabel
  Classification. In Proceedings of the European Conference on Machine Learning (ECML), pp. 406–417,
  2007
licence: not stated
reduced: 500 selected features
shape: [6000, 500, 103]
content: "ed0cb81355a271bf"
files:
  reuters-k500-train.arff:
    - sha256:253f313cb9023813b15f9424dfc34d88aa10f3f015faa688cbec7232eabfec61
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/reuters-k500-train.arff
  reuters-k500-test.arff:
    - sha256:26a3807239754ec8d46d6ee6af9b744a9a1b0b5fd7adf0916ff71c2bae1602cd
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/reuters-k500-test.arff
  reuters-k500.xml:
    - sha256:2e83bb0ae7abe26e8e3639f81e5eb91ee54079dd5373481f56e223c5848b37c1
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/reuters-k500.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 34
  test_rows: 4014-5999
