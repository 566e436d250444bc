domain: image
credit: Duygulu et al. 2002; labels as Guillaumin et al. (INRIA) published them
citation: >-
  Pinar Duygulu, Kobus Barnard, Nando de Freitas, and David Forsyth, Object recognition as machine
  translation: Learning a lexicon for a fixed image vocabulary, 7th European Conference on Computer
  Vision, pp. 97-112, 2002
licence: not stated
shape: [4999, 512, 260]
reader: corel
files:
  corel5k_test_annot.hvecs:
    - sha256:548eb1e6fccf0748790096eb6474472c47d6acb593daa879ed5906db48f8a564
    - https://raw.githubusercontent.com/avi028/Image-Annotation/e45f8f8ac4f5d6a88fb6cc3948a04f5c564ba567/corel5k_test_annot.hvecs
  corel5k_test_list.txt:
    - sha256:833408c9fde1bc0bc1dcf678a122ec339990d5c07deca396711a96f4b2c1bb8b
    - https://raw.githubusercontent.com/Lihit/SML/f0c453d2426d09527a7b6a227188dbe201e3d3e5/DataSet/corel5k_test_list.txt
  corel5k_train_annot.hvecs:
    - sha256:67dbf89e8ec3ffec757d390bbd064714b59012639ee1575a861023029ba53d27
    - https://raw.githubusercontent.com/avi028/Image-Annotation/e45f8f8ac4f5d6a88fb6cc3948a04f5c564ba567/corel5k_train_annot.hvecs
  corel5k_train_list.txt:
    - sha256:82548aa04412385fe230f7e88cdb037144948594f747f2d823551947bc631dc3
    - https://raw.githubusercontent.com/Lihit/SML/f0c453d2426d09527a7b6a227188dbe201e3d3e5/DataSet/corel5k_train_list.txt
  corel5k_words.txt:
    - sha256:705bdcb9e59a4dcd98c95ac59fc06efb510fef52af4a1f6fe1e34bf565c53f19
    - https://raw.githubusercontent.com/Lihit/SML/f0c453d2426d09527a7b6a227188dbe201e3d3e5/DataSet/corel5k_words.txt
  images.tar.gz:
    - listed-images-sha256:968a6e3f2886cccea44ddc2397c961bb0fa0ef7476e678173b6af76fe9e44d62
    - https://github.com/Lihit/SML/archive/f0c453d2426d09527a7b6a227188dbe201e3d3e5.tar.gz
split:
  by: INRIA
  also_in_training: 0
  test_rows: 4500-4998
