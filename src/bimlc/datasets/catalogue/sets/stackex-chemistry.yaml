domain: text
credit: Charte et al. 2015
citation: >-
  F. Charte, A. J. Rivera, M. J. del Jesus, F. Herrera. QUINTA: A question tagging assistant to
  improve the answering ratio in electronic forums. EUROCON 2015
licence: not stated
shape: [6961, 540, 175]
content: "064a58d47f049dac"
label_names: stackex-chemistry.xml
files:
  Stackex_chemistry.mat:
    - sha256:5a71d0cc4d7dfe9dcea869d8492d58a7a08be9ef2db13e31bcbf27e0eb45f749
    - https://raw.githubusercontent.com/SaltedPerson/MLMF/17de6c6bd9b9f37d1b3802b8916298b5f7dc7f01/data/Stackex_chemistry.mat
  stackex-chemistry.xml:
    - sha256:8959ec2192063d97f7aa766990b6fecb3337a7db4bc41da4112a39f7b27cb6b5
    - https://raw.githubusercontent.com/mrapp-ke/Boomer/978303dcea5b61d1f1cd95094f8ee1acc989b3e7/data/stackex-chemistry.xml
