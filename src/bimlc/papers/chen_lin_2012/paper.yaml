# Chen & Lin's poster, "Feature-aware label space dimension reduction for multi-label
# classification", NIPS 2012.
datasets: [bibtex, corel5k, emotions, enron, genbase, medical, scene, yeast]
substitutes: [cplst-tree, kernel-cplst, pbr]  # whether the poster centred PBR is unknown

claims:
  - &wins
    text: At M = 20 %, CPLST beats PLST on three data sets under linear regression.
    place: the table
    metrics: [hamming_loss]
    a: [cplst]
    b: [plst]
    settings: &fifth [[n_components=0.2, n_components=0.2]]
    needed: 3
  - <<: *wins
    text: CPLST beats PLST on two data sets under trees.
    a: [cplst-tree]
    b: [plst-tree]
    needed: 2
  - <<: *wins
    text: Kernel-CPLST beats PLST on five data sets under kernel ridge regression.
    a: [kernel-cplst]
    b: [plst-kernel]
    needed: 5
  - <<: *wins
    text: Under linear regression, CPLST is better than or similar to PLST on every data set.
    relation: not-beaten
    needed: null
  - <<: *wins
    text: Under trees, CPLST is better than or similar to PLST on every data set.
    relation: not-beaten
    a: [cplst-tree]
    b: [plst-tree]
    needed: null
  - <<: *wins
    text: Kernel-CPLST is better than or similar to PLST on seven data sets.
    relation: not-beaten
    a: [kernel-cplst]
    b: [plst-kernel]
    needed: 7
  - &yeast
    text: On yeast at M = 20 %, CPLST has a lower Hamming loss than PBR, OCCA and PLST.
    place: the figure
    metrics: [hamming_loss]
    datasets: [yeast]
    a: [cplst]
    b: [pbr, occa, plst]
    settings: *fifth
  - <<: *yeast
    text: On yeast, CPLST has the lowest Hamming loss at every M below 100 %.
    settings: &reduced
      - [n_components=0.2, n_components=0.2]
      - [n_components=0.4, n_components=0.4]
      - [n_components=0.6, n_components=0.6]
      - [n_components=0.8, n_components=0.8]
  - <<: *yeast
    text: On yeast, CPLST has the lowest sum of prediction and encoding error.
    metrics: [total_error]
    settings: *reduced
  - <<: *yeast
    text: On yeast, OCCA has the lowest prediction error.
    metrics: [prediction_error]
    a: [occa]
    b: [pbr, plst, cplst]
    settings: *reduced
  - <<: *yeast
    text: On yeast, OCCA has the highest encoding error.
    metrics: [encoding_error]
    a: [pbr, plst, cplst]
    b: [occa]
    settings: *reduced
  - <<: *yeast
    text: On yeast, PLST has the lowest encoding error.
    metrics: [encoding_error]
    a: [plst]
    b: [pbr, occa, cplst]
    settings: *reduced
  - <<: *yeast
    text: On yeast, PLST has the highest prediction error.
    metrics: [prediction_error]
    a: [pbr, occa, cplst]
    b: [plst]
    settings: *reduced

printed:
  counts:  # CPLST against PLST at M = 20 %: win, similar, lose
    - {regressor: linear, a: cplst, b: plst, printed: 3/5/0}
    - {regressor: trees, a: cplst-tree, b: plst-tree, printed: 2/6/0}
    - {regressor: kernel ridge, a: kernel-cplst, b: plst-kernel, printed: 5/2/1}
