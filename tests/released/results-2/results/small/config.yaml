# `bimlc run --config THIS-FILE` runs the study again. It used:
#   commit 12176fbf9d
#   platform Linux x86_64
#   python 3.11.7
#   bimlc 0.2.0
#   snakemake 9.27.2
#   PyYAML 6.0.5
#   llvmlite 0.50.0
#   numba 0.68.1
#   numpy 2.4.6
#   scikit-learn 1.9.1
#   scipy 1.17.1
default_studies: [small]
datasets:
  songs:
    path: songs.csv
    labels: [rock, jazz, folk]
    test_path: null
    columns: {}
    encoding: null
    header: null
    tag_separator: null
    min_label_rows: 0
    group: null
    time: null
metrics: {}
methods:
  cplst:
    estimator: bimlc.CPLSTClassifier
    predictions: null
    threshold: 0.0
    label: CPLST
    latex: null
    note: null
    params: {}
    grid:
      n_components: [0.2, 0.4, 0.6, 0.8]
    at_most: {}
    per_dataset: {}
    max_rows: null
    has_scores: true
    shaped_by: []
  logistic:
    estimator: sklearn.linear_model.LogisticRegression
    predictions: null
    threshold: 0.0
    label: Logistic
    latex: null
    note: null
    params: {solver: liblinear}
    grid:
      C: [0.1, 1, 10, 100]
    at_most: {}
    per_dataset: {}
    max_rows: null
    has_scores: true
    shaped_by: []
  ml-knn:
    estimator: bimlc.MLkNNClassifier
    predictions: null
    threshold: 0.0
    label: ML-kNN
    latex: null
    note: null
    params: {}
    grid:
      n_neighbors: [5, 10, 20, 40]
    at_most: {}
    per_dataset: {}
    max_rows: 100000
    has_scores: true
    shaped_by: []
studies:
  small:
    title: null
    datasets: [songs]
    methods: [cplst, logistic]
    protocol:
      splits: folds
      n_splits: 2
      n_repeats: 1
      test_share: 0.2
      validation_share: 0.2
      sample_above: null
      sample_rows: 5000
      one_split_above: null
      search_seconds: null
      drop_absent_labels: false
      seed: 0
      select_by: [hamming_loss, macro_f1, micro_f1]
      scale: false
      impute: false
      splits_per_job: {songs: 2}
      keep_predictions: true
      tune_thresholds: true
      training_share: 1.0
      hidden_labels: 0.0
      flipped_labels: 0.0
    sweeps:
    - methods: [cplst]
      name: null
      settings:
        n_components: [1, 2]
      variants: {}
      datasets: null
      grid: null
      first_splits: null
      select_by: null
      splits_per_job: 1
      max_seconds: null
      unit_rows: false
    - methods: [ml-knn]
      name: null
      settings: {}
      variants: {}
      datasets: null
      grid: null
      first_splits: null
      select_by: null
      splits_per_job: null
      max_seconds: null
      unit_rows: true
    metrics: [hamming_loss, macro_f1, micro_f1, ranking_loss]
    rank_by: micro_f1
    one_model: false
    compare_to: null
    paper: null
    from_reference: []
    tests: {test: corrected-t, correction: holm}
    tables: {}
