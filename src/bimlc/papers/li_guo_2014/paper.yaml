# Li & Guo, "Bi-directional representation learning for multi-label classification", 2014.
datasets: [corel5k-gist, delicious, yeast, genbase, mirflickr]
substitutes: [mirflickr, csrl, ml-loc]

claims:
  - text: The proposed model has the best macro-F1 on all five data sets.
    place: Section 4.1, Table 3
    metrics: [macro_f1]
    a: [bidirectional]
    b: &rivals [br, moc-cca, ml-loc, csrl]
  - text: The proposed model has the lowest Hamming loss on four data sets.
    place: Section 4.1, Table 2
    metrics: [hamming_loss]
    a: [bidirectional]
    b: *rivals
    needed: 4
  - text: The proposed model has the best micro-F1 on three data sets.
    place: Section 4.1, Table 4
    metrics: [micro_f1]
    a: [bidirectional]
    b: *rivals
    needed: 3
  - &margin
    text: On corel5k, the proposed model's macro-F1 is more than 40 % above MOC-CCA's.
    place: Section 4.1, Table 3
    metrics: [macro_f1]
    datasets: [corel5k-gist]
    a: [bidirectional]
    b: [moc-cca]
    factor: 1.4
  - <<: *margin
    text: On corel5k, the proposed model's macro-F1 is more than 50 % above CSRL's.
    b: [csrl]
    factor: 1.5
  - <<: *margin
    text: On corel5k, the proposed model's macro-F1 is more than 100 % above ML-LOC's.
    b: [ml-loc]
    factor: 2
  - text: All four multi-label methods beat BR in macro-F1 on every data set.
    place: Section 4.1, Table 3
    metrics: [macro_f1]
    a: &multi-label [moc-cca, ml-loc, csrl, bidirectional]
    b: [br]
  - text: All four beat BR in micro-F1, but for ML-LOC on delicious.
    place: Section 4.1, Table 4
    metrics: [micro_f1]
    a: *multi-label
    b: [br]
    excepted: [[delicious, ml-loc]]
  - text: CSRL and the proposed model beat BR in Hamming loss on every data set.
    place: Section 4.1, Table 2
    metrics: [hamming_loss]
    a: [csrl, bidirectional]
    b: [br]
  - text: S+Z beats both S and Z, by every metric on every data set.
    place: Section 4.2, Table 5
    metrics: &all-three [hamming_loss, macro_f1, micro_f1]
    a: [bidirectional]
    b: [bidirectional-s, bidirectional-z]
  - text: Z beats S on corel5k and delicious.
    place: Section 4.2, Table 5
    metrics: *all-three
    datasets: [corel5k-gist, delicious]
    a: [bidirectional-z]
    b: [bidirectional-s]
  - text: S beats Z on yeast, genbase and mirflickr.
    place: Section 4.2, Table 5
    metrics: *all-three
    datasets: [yeast, genbase, mirflickr]
    a: [bidirectional-s]
    b: [bidirectional-z]
  - &ablation
    text: The feature decoder g helps at every m and n.
    place: Section 4.2, Figure 2
    metrics: *all-three
    datasets: [corel5k-gist]
    a: [bidirectional]
    b: [bidirectional-no-g]
    settings:
      - [&m20 "n_feature_codes=20;n_label_codes=20", *m20]
      - [&m50 "n_feature_codes=50;n_label_codes=20", *m50]
      - [&m100 "n_feature_codes=100;n_label_codes=20", *m100]
      - [&m300 "n_feature_codes=300;n_label_codes=20", *m300]
      - [&n60 "n_feature_codes=50;n_label_codes=60", *n60]
      - [&n100 "n_feature_codes=50;n_label_codes=100", *n100]
      - [&n140 "n_feature_codes=50;n_label_codes=140", *n140]
  - <<: *ablation
    text: The sigmoid σ helps at every m and n.
    b: [bidirectional-linear]
  - text: The scores of all three variants are stable from m = 50.
    place: Section 4.2, Figure 2 a–c
    relation: stable
    metrics: [macro_f1, micro_f1]
    datasets: [corel5k-gist]
    a: &variants [bidirectional, bidirectional-no-g, bidirectional-linear]
    settings: [[*m100, *m50], [*m300, *m50]]
  - text: The scores of all three variants are worse past n = 60.
    place: Section 4.2, Figure 2 d–f
    metrics: *all-three
    datasets: [corel5k-gist]
    a: *variants
    settings: [[*n60, *n100], [*n60, *n140]]

printed:
  data:  # Table 1: rows, features, labels, cardinality
    corel5k-gist: [4999, 512, 209, 3.32]
    delicious: [5000, 500, 918, 18.72]
    yeast: [2417, 103, 14, 4.24]
    genbase: [662, 1186, 15, 1.16]
    mirflickr: [5000, 512, 38, 4.71]
  scores:  # Tables 2 to 5, in %, in the order of `datasets`
    hamming_loss:
      br: [0.9 ± 0.03, 7.2 ± 0.04, 8.6 ± 0.03, 0.6 ± 0.01, 3.2 ± 0.02]
      moc-cca: [0.6 ± 0.02, 10.3 ± 0.06, 4.1 ± 0.03, 0.5 ± 0.02, 3.1 ± 0.04]
      ml-loc: [0.6 ± 0.01, 17.5 ± 0.07, 14.2 ± 0.05, 1.2 ± 0.01, 8.1 ± 0.05]
      csrl: [0.4 ± 0.02, 4.5 ± 0.03, 6.7 ± 0.04, 0.5 ± 0.03, 2.3 ± 0.03]
      bidirectional: [0.4 ± 0.02, 3.9 ± 0.03, 4.1 ± 0.04, 0.3 ± 0.01, 2.5 ± 0.02]
      bidirectional-s: [0.7 ± 0.03, 5.0 ± 0.05, 5.8 ± 0.03, 0.5 ± 0.04, 2.9 ± 0.05]
      bidirectional-z: [0.6 ± 0.05, 4.4 ± 0.02, 7.2 ± 0.02, 2.4 ± 0.05, 2.6 ± 0.05]
    macro_f1:
      br: [2.1 ± 0.02, 6.5 ± 0.04, 30.1 ± 0.14, 46.4 ± 0.08, 18.1 ± 0.14]
      moc-cca: [5.6 ± 0.01, 13.9 ± 0.04, 38.1 ± 0.17, 61.3 ± 0.05, 22.5 ± 0.19]
      ml-loc: [3.9 ± 0.02, 10.0 ± 0.09, 39.7 ± 0.18, 55.1 ± 0.07, 21.2 ± 0.16]
      csrl: [5.3 ± 0.05, 14.1 ± 0.03, 39.3 ± 0.12, 61.5 ± 0.12, 24.9 ± 0.20]
      bidirectional: [8.0 ± 0.02, 15.3 ± 0.02, 40.6 ± 0.15, 63.8 ± 0.05, 25.6 ± 0.13]
      bidirectional-s: [4.1 ± 0.05, 8.8 ± 0.04, 34.2 ± 0.12, 48.4 ± 0.17, 18.2 ± 0.18]
      bidirectional-z: [6.2 ± 0.05, 11.8 ± 0.03, 26.6 ± 0.12, 44.1 ± 0.10, 19.1 ± 0.13]
    micro_f1:
      br: [7.6 ± 0.09, 16.5 ± 0.07, 52.4 ± 0.22, 54.8 ± 0.12, 24.1 ± 0.45]
      moc-cca: [11.1 ± 0.10, 23.8 ± 0.07, 64.8 ± 0.20, 71.4 ± 0.17, 32.1 ± 0.49]
      ml-loc: [9.3 ± 0.14, 16.1 ± 0.08, 67.7 ± 0.25, 71.1 ± 0.21, 36.7 ± 0.69]
      csrl: [10.6 ± 0.10, 22.9 ± 0.03, 60.1 ± 0.16, 65.3 ± 0.17, 31.5 ± 0.32]
      bidirectional: [11.1 ± 0.08, 23.2 ± 0.03, 68.2 ± 0.17, 70.9 ± 0.18, 36.8 ± 0.25]
      bidirectional-s: [8.5 ± 0.12, 17.1 ± 0.05, 60.2 ± 0.11, 58.3 ± 0.14, 28.7 ± 0.21]
      bidirectional-z: [9.8 ± 0.10, 21.8 ± 0.06, 55.6 ± 0.14, 50.5 ± 0.17, 28.4 ± 0.44]
