domain: image
credit: Duygulu et al. 2002, through MULAN
citation: >-
  Pinar Duygulu, Kobus Barnard, Nando de Freitas, and David Forsyth, Object recognition as machine
  translation: Learning a lexicon for a fixed image vocabulary, 7th European Conference on Computer
  Vision, pp. 97-112, 2002
licence: not stated
shape: [5000, 499, 374]
content: "670578c22018d9d6"
files:
  Corel5k-sparse.arff:
    - sha256:12c06161d2367f919f6da912089a6c9180c115cfcefa37afacfdeb903930eb7e
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel5k/Corel5k-sparse.arff
  Corel5k.xml:
    - sha256:54ef6a6ccb7ca9b77524052b34b306d5d501661a5609b9d1cc7085b2b597679d
    - https://raw.githubusercontent.com/tsoumakas/mulan/43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel5k/Corel5k.xml
split:
  by: MULAN
  also_in_training: 0
  test_rows: 4500-4999
