domain: text
credit: Ueda & Saito 2002
citation: >-
  N. Ueda, K. Saito: Parametric mixture models for multi-labeled text, In Neural Information
  Processing Systems (NIPS), pp. 737-744, 2002
licence: not stated
reduced: 5000 rows; not MULAN's larger version
shape: [5000, 462, 26]
content: "c3a17bf82560f845"
files:
  arts.mat:
    - sha256:434d850fbe316cf6649db8031133ae41e702b16400f5f05c53a07f981b47c4ca
    - https://raw.githubusercontent.com/SaltedPerson/MLMF/17de6c6bd9b9f37d1b3802b8916298b5f7dc7f01/data/arts.mat
split:
  by: whoever reduced it
  also_in_training: 24
  test_rows: 2000-4999
