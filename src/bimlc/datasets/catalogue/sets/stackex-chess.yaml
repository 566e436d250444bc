domain: text
credit: Charte et al. 2015
citation: >-
  F. Charte, A. J. Rivera, M. J. del Jesus, F. Herrera. QUINTA: A question tagging assistant to
  improve the answering ratio in electronic forums. EUROCON 2015
licence: not stated
shape: [1675, 585, 227]
content: "3c47a2067ab8ac19"
files:
  stackex-chess-train.arff:
    - sha256:5217f21ed6d9675fb81e12b79d8bff0a107b377a1ecfa7a9c34cf4080a03e574
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/stackex-chess-train.arff
  stackex-chess-test.arff:
    - sha256:81c22da4e6d36f122eaf5e22ad4eaf950d732661ef8fe2bc8eec8b78c7dbcbbb
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/stackex-chess-test.arff
  stackex-chess.xml:
    - sha256:4f90448fd74fdcb3e9df74e73df5c564399c5e76be76fae1a3c4003b418fd893
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/stackex-chess.xml
split:
  by: the KDIS collection, not its authors
  also_in_training: 0
  test_rows: 1107-1674
