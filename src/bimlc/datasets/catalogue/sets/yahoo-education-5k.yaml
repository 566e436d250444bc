domain: text
credit: Ueda & Saito 2002
citation: >-
  N. Ueda, K. Saito: Parametric mixture models for multi-labeled text, In Neural Information
  Processing Systems (NIPS), pp. 737-744, 2002
licence: not stated
reduced: 5000 rows; not MULAN's larger version
shape: [5000, 550, 33]
content: "c68bd366d2232813"
files:
  education.mat:
    - sha256:eb73df662f95c295f25171bc5c7826d307a10c0a5187d469ee85bcca3e0d6c5f
    - https://raw.githubusercontent.com/SaltedPerson/MLMF/17de6c6bd9b9f37d1b3802b8916298b5f7dc7f01/data/education.mat
split:
  by: whoever reduced it
  also_in_training: 6
  test_rows: 2000-4999
