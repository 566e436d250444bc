domain: image
credit: Zhang & Zhou 2007
citation: >-
  Min-Ling Zhang and Zhi-Hua Zhou. ML-kNN: A lazy learning approach to multi-label learning. Pattern
  Recognition, 40(7): pp. 2038–2048, 2007
licence: not stated
shape: [2000, 294, 5]
content: "b71dee43a4655535"
files:
  image-train.arff:
    - sha256:26bdac46f5eda9aa44adf8496787242a5a9d3cd2c5fa284d36b9d5221e0b92b6
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/image-train.arff
  image-test.arff:
    - sha256:7ae850e486b4490b2fa55a06c0b67f2b5bf5406fbf9f2b80fc78acffa2066a26
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/image-test.arff
  image.xml:
    - sha256:d1feb933924093f582052b20a1c1417ebcca5ca6267c5973fdc32a2f49014afc
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/image.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 0
  test_rows: 1501-1999
