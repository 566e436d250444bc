# The shipped settings. To change them, write only the differences in a file of your own and pass
# it with `bimlc run --config FILE` or `snakemake --configfile FILE`. Your file is merged key by
# key, but your lists and grids replace these. docs/configuration.md lists every key.

# What `snakemake --cores all` runs without a target.
default_studies: [replication]

# The studies whose protocol a run takes if it names none, and its data if it names none either. A
# data set's name, as a study, is `for_catalogue` on that set. Data with many labels have their own.
templates:
  for_catalogue: replication
  for_catalogue_many_labels: many-labels
  for_own_data: own-data
  for_own_many_labels: own-many-labels
  dataset: yeast

# A folder or URL that is tried before the upstream addresses. BIMLC_MIRROR overrules it.
mirror: null

# Your own data, by name: {path: songs.csv, labels: [rock, jazz]}
datasets: {}

# Your own metrics, by name: {function: costs.py:cost, needs: labels, better: lower}
metrics: {}

studies:
  replication:
    title: Li & Guo's bi-directional model, replicated
    paper: li-guo-2014
    datasets: [corel5k-gist, delicious, yeast, genbase, mirflickr, corel5k]
    methods: [br, cplst, moc-cca, ml-loc, csrl, bidirectional, bidirectional-s, bidirectional-z]
    compare_to: bidirectional
    protocol:
      # The paper's:
      splits: folds
      n_splits: 5
      validation_share: 0.2
      sample_above: 10000
      sample_rows: 5000
      drop_absent_labels: true
      # Ours, fixed before any result was seen:
      seed: 0
      select_by: [hamming_loss, macro_f1, micro_f1]
      scale: false
      tune_thresholds: true  # a paper's study never shows these; `extended` shares the cells
    overrides:  # the paper's methods take the features as they are, and have its grids
      br: {unit_rows: false, grid: {C: [0.1, 1, 10, 50, 100]}}
      cplst: {unit_rows: false, grid: {n_components: [0.2, 0.4, 0.6, 0.8]}}
      moc-cca: {unit_rows: false}
      ml-loc: {unit_rows: false}
      csrl: {unit_rows: false}
      bidirectional:  # its variants follow
        unit_rows: false
        grid: {n_feature_codes: [20, 50], n_label_codes: [5, 20, 60],
               eta: [0.1, 10], rho: [0.1, 10]}  # ours, for data that the paper lacks
        per_dataset:
          corel5k:
            grid: {eta: [0.1, 1, 10, 100], rho: [0.1, 1, 10, 100],
                   n_feature_codes: [20, 50, 100], n_label_codes: [20, 60, 80]}
          corel5k-gist:
            grid: {eta: [0.1, 1, 10, 100], rho: [0.1, 1, 10, 100],
                   n_feature_codes: [20, 50, 100], n_label_codes: [20, 60, 80]}
          delicious:
            grid: {eta: [0.1, 1, 10, 100], rho: [0.1, 1, 10, 100],
                   n_feature_codes: [20, 50, 100], n_label_codes: [20, 50, 100]}
          yeast:
            grid: {eta: [0.1, 1, 10, 100], rho: [0.1, 1, 10, 100],
                   n_feature_codes: [20, 50], n_label_codes: [5, 10]}
          genbase:
            grid: {eta: [0.1, 1, 10, 100], rho: [0.1, 1, 10, 100],
                   n_feature_codes: [20, 50, 100], n_label_codes: [5, 10]}
          mirflickr:
            grid: {eta: [0.1, 1, 10, 100], rho: [0.1, 1, 10, 100],
                   n_feature_codes: [20, 50, 100], n_label_codes: [5, 15, 25]}
    sweeps:  # Figure 2
      - datasets: [corel5k-gist]
        methods: [bidirectional, bidirectional-no-g, bidirectional-linear]
        grid: {eta: [0.1, 10], rho: [0.1, 10]}
        settings: {n_feature_codes: [20, 50, 100, 300], n_label_codes: [20]}
      - datasets: [corel5k-gist]
        methods: [bidirectional, bidirectional-no-g, bidirectional-linear]
        grid: {eta: [0.1, 10], rho: [0.1, 10]}
        settings: {n_feature_codes: [50], n_label_codes: [60, 100, 140]}

  sensitivity:
    extends: replication
    title: Do the verdicts on Li & Guo depend on our choices?
    paper: li-guo-2014-sensitivity
    sweeps:
      - datasets: [corel5k-gist]  # Figure 2, as in the replication
        methods: [bidirectional, bidirectional-no-g, bidirectional-linear]
        grid: {eta: [0.1, 10], rho: [0.1, 10]}
        settings: {n_feature_codes: [20, 50, 100, 300], n_label_codes: [20]}
      - datasets: [corel5k-gist]
        methods: [bidirectional, bidirectional-no-g, bidirectional-linear]
        grid: {eta: [0.1, 10], rho: [0.1, 10]}
        settings: {n_feature_codes: [50], n_label_codes: [60, 100, 140]}
      - datasets: [yeast, genbase]
        methods: [br, moc-cca, ml-loc, csrl, bidirectional, bidirectional-s, bidirectional-z]
        settings: {seed: [1, 2]}
      - datasets: [yeast, genbase]
        methods: [br, moc-cca, ml-loc, csrl, bidirectional, bidirectional-s, bidirectional-z]
        settings: {scale: [true]}
      - datasets: [yeast, genbase]
        methods: [bidirectional, bidirectional-s, bidirectional-z]
        settings: {solver: [alternating]}
      # The paper gives neither the start nor the iterations. Here the inner split chooses them, on
      # the ends of the paper's grids of η and ρ, at its largest m and its smallest n.
      - name: best-case
        datasets: [corel5k-gist]
        methods: [bidirectional, bidirectional-s, bidirectional-z]
        grid: {init_scale: [1, 10], max_iter: [50, 200], eta: [0.1, 100], rho: [0.1, 100],
               n_feature_codes: [100], n_label_codes: [20]}
      - name: best-case
        datasets: [delicious]
        methods: [bidirectional, bidirectional-s, bidirectional-z]
        grid: {init_scale: [1, 10], max_iter: [50, 200], eta: [0.1, 100], rho: [0.1, 100],
               n_feature_codes: [100], n_label_codes: [20]}
      - name: best-case
        datasets: [yeast]
        methods: [bidirectional, bidirectional-s, bidirectional-z]
        grid: {init_scale: [1, 10], max_iter: [50, 200], eta: [0.1, 100], rho: [0.1, 100],
               n_feature_codes: [50], n_label_codes: [5]}
      - name: best-case
        datasets: [mirflickr]
        methods: [bidirectional, bidirectional-s, bidirectional-z]
        grid: {init_scale: [1, 10], max_iter: [50, 200], eta: [0.1, 100], rho: [0.1, 100],
               n_feature_codes: [100], n_label_codes: [5]}

  label-space:
    title: Chen & Lin's label space reduction, replicated
    paper: chen-lin-2012
    datasets: [bibtex, corel5k, emotions, enron, genbase, medical, scene, yeast]
    metrics: [hamming_loss, prediction_error, encoding_error]
    rank_by: hamming_loss
    compare_to: cplst
    protocol:
      splits: repeated
      n_splits: 100
      test_share: 0.2
      seed: 0
      select_by: []
      keep_predictions: false  # they would take about 5 GB
    overrides:  # the paper's methods take the features as they are, and its ridge has no grid
      pbr: {unit_rows: false}
      occa: {unit_rows: false}
      plst: {unit_rows: false}
      cplst: {unit_rows: false, grid: {n_components: [0.2, 0.4, 0.6, 0.8]}}
      plst-tree: {unit_rows: false}
      cplst-tree: {unit_rows: false}
      plst-kernel: {unit_rows: false}
      kernel-cplst: {unit_rows: false}
      cs: {unit_rows: false}
    sweeps:
      - methods: [pbr, occa, plst, cplst]
        settings: {n_components: [0.2, 0.4, 0.6, 0.8, 1.0]}
      - methods: [plst-tree, cplst-tree]
        settings: {n_components: [0.2]}
        first_splits: 10
      - methods: [plst-kernel, kernel-cplst, cs]
        settings: {n_components: [0.2]}
        first_splits: 10
        select_by: [hamming_loss]

  extended:
    extends: replication
    title: Beyond the paper, with today's baselines and tuned thresholds
    paper: li-guo-2014-extended
    datasets: [corel5k, delicious, yeast, genbase, mirflickr,
               bibtex, emotions, enron, medical, scene]
    methods: [br, cplst, moc-cca, ml-loc, csrl, bidirectional]
    compare_to: bidirectional-plus
    metrics: [hamming_loss, macro_f1, micro_f1, subset_accuracy, example_f1, ranking_loss,
              ranking_average_precision, precision_at_1, precision_at_3, precision_at_5]
    overrides:  # the newcomers get the features as the paper's methods do, with grids to suit
      kernel-ridge:
        unit_rows: false
        grid: {gamma_scale: [0.25, 0.7, 2], alpha: [0.03, 0.3, 1, 3]}
      logistic: {unit_rows: false, grid: {C: [0.1, 1, 10, 100]}}
      ml-knn: {unit_rows: false, grid: {n_neighbors: [5, 10, 20, 40]}}
      chain: {unit_rows: false}
      label-powerset: {unit_rows: false}
      rakel: {unit_rows: false}
    sweeps:
      - methods: [bidirectional-plus, kernel-ridge, extra-trees, logistic, ml-knn]
      - methods: [chain, label-powerset, rakel]
        max_seconds: 120

  standard:
    title: The standard benchmark
    edition: 2
    # Roughly the cheapest first.
    datasets: [flags, chd-49, foodtruck, virus-go, emotions, water-quality, birds, plant-pseaac,
               scene, yeast, genbase, medical, image, gnegative-pseaac, plant-go, yelp, cal500,
               human-go, ohsumed, enron, slashdot, yahoo-arts-5k, reuters-k500, langlog,
               yahoo-business-5k, 20ng, tmc2007-500, yahoo-education-5k, yahoo-health-5k,
               rcv1-s1-top944, mirflickr, stackex-chemistry, nlupp-banking, stackex-chess, bibtex,
               corel16k-001, stackex-cs, corel5k, delicious, goemotions]
    methods: [bidirectional-plus, blend, random-forest, lightgbm, chain-ensemble, lift, network, br,
              logistic, ml-knn, kernel-ridge, cplst, bidirectional, faie, leml, llsf, glocal, camel,
              frequency]
    compare_to: bidirectional-plus
    rank_by: ranking_average_precision
    metrics: [ranking_average_precision, micro_f1, macro_f1, hamming_loss, macro_precision,
              macro_recall, micro_precision, micro_recall, frequent_f1, middling_f1, rare_f1,
              subset_accuracy, example_f1, jaccard, ranking_loss, one_error, coverage, macro_auc,
              micro_auc, macro_average_precision, micro_average_precision, precision_at_1,
              precision_at_3, precision_at_5, ndcg_at_1, ndcg_at_3, ndcg_at_5, psp_at_1, psp_at_3,
              psp_at_5]
    protocol:
      n_splits: 5
      one_split_above: 5000
      search_points: 8
      one_split_points: 4
      twins_together: true
      select_by: [ranking_average_precision]
      tune_thresholds: true
      keep_validation: true  # so that a run without the blend has the same cells

  standard-small:  # for a first look
    extends: standard
    title: The standard benchmark on twelve small data sets
    datasets: [flags, chd-49, foodtruck, virus-go, emotions, water-quality, birds, plant-pseaac,
               scene, yeast, genbase, medical]

  missing-labels:
    extends: standard
    title: Learning from labels that are partly unknown
    edition: null
    datasets: [flags, chd-49, foodtruck, virus-go, emotions, water-quality, birds, plant-pseaac,
               scene, yeast, genbase, medical, tox21, toxcast]
    # The last two cannot leave unknown labels out, and learn them as 0.
    methods: [bidirectional-plus, lightgbm, lift, network, br, logistic, ml-knn, kernel-ridge, leml,
              glocal, frequency, random-forest, camel]
    metrics: [ranking_average_precision, macro_auc, micro_f1, macro_f1, ranking_loss]
    sweeps:
      - datasets: [flags, chd-49, foodtruck, virus-go, emotions, water-quality, birds, plant-pseaac,
                   scene, yeast, genbase, medical]
        methods: [bidirectional-plus, lightgbm, lift, network, br, logistic, ml-knn, kernel-ridge,
                  leml, glocal, frequency, random-forest, camel]
        settings: {unknown_labels: [0, 0.3, 0.5, 0.7]}
        tune_thresholds: true

  image-features:  # corel5k-dinov2 needs the extra `pretrained`
    title: Does the method matter beside the features?
    datasets: [corel5k-gist, corel5k-dinov2]
    methods: [bidirectional-plus, kernel-ridge, br, cplst, moc-cca, ml-loc, csrl, bidirectional]
    compare_to: bidirectional-plus
    metrics: [micro_f1, macro_f1, ranking_average_precision]
    protocol: {splits: predefined, select_by: [micro_f1], tune_thresholds: true,
               steady_thresholds: true}

  many-labels:
    title: Hundreds to tens of thousands of labels
    paper: many-labels-published
    datasets: [tib-sid, delicious, bibtex]
    methods: [default, rerank, omikuji, neighbours, truncated-plst, frequency]
    compare_to: default
    rank_by: ndcg_at_5
    metrics: [ndcg_at_5, precision_at_1, micro_f1, macro_f1, example_f1, precision_at_3,
              precision_at_5, ndcg_at_3, recall_at_5, recall_at_10, psp_at_1, psp_at_3, psp_at_5]
    protocol: {splits: predefined, select_by: [ndcg_at_5], tune_thresholds: true,
               steady_thresholds: true}
    overrides: {frequency: {text: all-words}}  # it ignores the features, and these cost least

  # What `bimlc run --data FILE` does. No row and no label is dropped. The methods are listed by
  # their rank in `extended`, since `--budget` fits them in this order.
  own-data:
    one_model: true
    methods: [bidirectional-plus, kernel-ridge, extra-trees, moc-cca, logistic, ml-loc,
              bidirectional, csrl, br, cplst]
    protocol: {splits: folds, n_splits: 5, seed: 0, tune_thresholds: true, steady_thresholds: true}

  own-many-labels:  # in its place, where `default` would pick `rerank`
    extends: own-data
    methods: [rerank, neighbours, omikuji, frequency]
    metrics: [ndcg_at_5, precision_at_1, micro_f1, precision_at_5, recall_at_5, recall_at_10,
              psp_at_5, macro_f1]
    rank_by: ndcg_at_5
    protocol: {select_by: [ndcg_at_5]}
    overrides: {frequency: {text: all-words}}

# A name means the same method in every study, every sweep and `bimlc fit`, unless a study's
# `overrides` say otherwise. `unit_rows` scales the rows to a length of about 1, so that one grid
# suits all data; trees need no scaling. Put a grid's most promising point first: it wins a tie,
# and a budget may run out before the last. `at_most` caps a grid at the data's size. A budget of
# `search_points` goes to the `shortlist` first. These were chosen on the data sets that shaped
# bidirectional-plus, and on no others.
methods:
  br:
    label: BR
    citation: >-
      M. Boutell, J. Luo, X. Shen, C. Brown. Learning multi-label scene classification. Pattern
      Recognition, 2004
    estimator: bimlc.BinaryRelevanceClassifier
    unit_rows: true
    grid: {C: [1, 0.3, 3, 0.1, 10, 30]}
    shortlist: [{C: 1}, {C: 3}, {C: 0.3}, {C: 10}, {C: 0.1}, {C: 30}, {C: 2}, {C: 0.5}]

  cplst:
    label: CPLST
    citation: >-
      Y.-N. Chen, H.-T. Lin. Feature-aware label space dimension reduction for multi-label
      classification. NIPS 2012
    estimator: bimlc.CPLSTClassifier
    unit_rows: true
    grid: {n_components: [0.8, 0.6, 0.4, 0.2], alpha: [1, 3, 0.3, 10, 0.03]}
    shortlist:
      - {n_components: 0.8, alpha: 1}
      - {n_components: 0.8, alpha: 3}
      - {n_components: 0.2, alpha: 3}
      - {n_components: 0.8, alpha: 10}
      - {n_components: 0.8, alpha: 0.3}
      - {n_components: 0.5, alpha: 3}
      - {n_components: 0.2, alpha: 10}
      - {n_components: 0.8, alpha: 0.1}

  moc-cca:
    label: MOC-CCA
    citation: >-
      Y. Zhang, J. Schneider. Multi-label output codes using canonical correlation analysis. AISTATS
      2011
    estimator: bimlc.CCAOutputCodeClassifier
    unit_rows: true
    note: >-
      the number of directions goes in powers of two, unless there are only about 16. Above 100
      labels, the logistic models share one penalty, chosen from four.
    at_most: {n_components: labels}
    grid:
      n_components: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512]
      classifier_weight: [0.25, 1, 4]
    per_dataset:
      yeast:
        grid:
          n_components: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18]
          classifier_weight: [0.25, 1, 4]
      genbase:
        grid:
          n_components: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18]
          classifier_weight: [0.25, 1, 4]

  ml-loc:
    label: ML-LOC
    citation: >-
      S.-J. Huang, Z.-H. Zhou. Multi-label learning by exploiting label correlations locally. AAAI
      2012
    estimator: bimlc.MLLOCClassifier
    unit_rows: true
    note: linear SVMs, and kernel ridge regression in the place of tuned SVRs for the codes.
    max_rows: 20000
    grid: {C: [0.1, 1, 10], locality: [1, 10, 100], n_clusters: [10, 15, 20]}
    per_dataset:
      yeast: {params: {svm_tol: 0.1}}  # as on the large sets; small, separable data need less

  csrl:
    label: CSRL
    citation: >-
      Y. Guo, D. Schuurmans. Adaptive large margin training for multilabel classification. AAAI 2011
    estimator: bimlc.CSRLClassifier
    unit_rows: true
    note: >-
      a reconstruction whose formulas no source confirms, with an RBF kernel and a slightly
      smoothed loss. Selecting the kernel's width was added after the first results, in which one
      fixed width starved it.
    max_rows: 20000
    grid: {gamma_scale: [1, 4, 16], C: [0.1, 1, 10]}

  bidirectional:
    label: Bi-directional
    citation: >-
      X. Li, Y. Guo. Bi-directional representation learning for multi-label classification. 2014
    estimator: bimlc.BiDirectionalClassifier
    unit_rows: true
    note: at most 50 iterations of L-BFGS on the paper's objective, in the place of Algorithm 1.
    at_most: {n_feature_codes: features, n_label_codes: labels}
    grid: {n_feature_codes: [50, 100], n_label_codes: [20, 60], rho: [0.1, 10], eta: [10, 0.1]}
    shortlist:
      - {n_feature_codes: 100, n_label_codes: 20, rho: 0.1, eta: 0.01}
      - {n_feature_codes: 300, n_label_codes: 20, rho: 10, eta: 0.1}
      - {n_feature_codes: 300, n_label_codes: 60, rho: 0.1, eta: 0.01}
      - {n_feature_codes: 100, n_label_codes: 20, rho: 0.1, eta: 0.1}
      - {n_feature_codes: 100, n_label_codes: 60, rho: 10, eta: 0.01}
      - {n_feature_codes: 100, n_label_codes: 20, rho: 0.1, eta: 1}
      - {n_feature_codes: 100, n_label_codes: 20, rho: 0.1, eta: 0.001}
      - {n_feature_codes: 100, n_label_codes: 20, rho: 0.01, eta: 0.01}

  # A parameter in `params` leaves the grid.
  bidirectional-s: {extends: bidirectional, label: S alone, params: {n_label_codes: 0}}
  bidirectional-z: {extends: bidirectional, label: Z alone, params: {n_feature_codes: 0, rho: 0}}
  bidirectional-no-g: {extends: bidirectional, label: Without g, params: {rho: 0}}
  bidirectional-linear: {extends: bidirectional, label: Without σ, params: {activation: linear}}

  bidirectional-plus:
    label: Bi-directional plus
    estimator: bimlc.BiDirectionalPlusClassifier
    shaped_by: [emotions, scene, medical, enron, bibtex, delicious, yeast, mirflickr, corel5k,
                goemotions, nlupp-banking, 20ng, thyroid]
    params: {objective: null}  # a study tunes the thresholds itself, and shows both results

  kernel-ridge:
    label: Kernel ridge
    estimator: bimlc.KernelRidgeClassifier
    unit_rows: true
    max_rows: 20000
    grid: {gamma_scale: [0.7, 0.25, 2], alpha: [1, 0.3, 3, 0.1], max_exact_rows: [15000]}
    shortlist:
      - {gamma_scale: 0.7, alpha: 0.3}
      - {gamma_scale: 0.7, alpha: 1}
      - {gamma_scale: 2, alpha: 0.1}
      - {gamma_scale: 0.7, alpha: 0.1}
      - {gamma_scale: 0.1, alpha: 0.03}
      - {gamma_scale: 0.25, alpha: 1}
      - {gamma_scale: 2, alpha: 0.3}
      - {gamma_scale: 0.7, alpha: 3}

  pbr:
    label: PBR
    citation: >-
      Y.-N. Chen, H.-T. Lin. Feature-aware label space dimension reduction for multi-label
      classification. NIPS 2012
    estimator: bimlc.PBRClassifier
    unit_rows: true
  occa:
    label: OCCA
    citation: >-
      Y.-N. Chen, H.-T. Lin. Feature-aware label space dimension reduction for multi-label
      classification. NIPS 2012
    estimator: bimlc.OCCAClassifier
    unit_rows: true
  plst:
    label: PLST
    citation: >-
      F. Tai, H.-T. Lin. Multilabel classification with principal label space transformation. Neural
      Computation, 2012
    estimator: bimlc.PLSTClassifier
    unit_rows: true
    grid: {n_components: [0.2, 0.4, 0.6, 0.8]}

  plst-tree:
    label: PLST, trees
    citation: >-
      F. Tai, H.-T. Lin. Multilabel classification with principal label space transformation. Neural
      Computation, 2012
    estimator: bimlc.PLSTClassifier
    unit_rows: true
    params:
      regressor:
        estimator: sklearn.tree.DecisionTreeRegressor
        params: {max_depth: 8, min_samples_leaf: 20}
  cplst-tree:
    label: CPLST, trees
    citation: >-
      Y.-N. Chen, H.-T. Lin. Feature-aware label space dimension reduction for multi-label
      classification. NIPS 2012
    estimator: bimlc.CPLSTClassifier
    unit_rows: true
    note: CART, at most 8 deep with at least 20 rows a leaf, stands in for M5P, also under PLST.
    params:
      regressor:
        estimator: sklearn.tree.DecisionTreeRegressor
        params: {max_depth: 8, min_samples_leaf: 20}

  plst-kernel:
    label: PLST, kernel
    citation: >-
      F. Tai, H.-T. Lin. Multilabel classification with principal label space transformation. Neural
      Computation, 2012
    estimator: bimlc.KernelPLSTClassifier
    unit_rows: true
    max_rows: 20000
    grid: {alpha: [0.1, 1, 10], gamma_scale: [0.25, 1, 4]}
  kernel-cplst:
    label: Kernel-CPLST
    citation: >-
      Y.-N. Chen, H.-T. Lin. Feature-aware label space dimension reduction for multi-label
      classification. NIPS 2012
    estimator: bimlc.KernelCPLSTClassifier
    unit_rows: true
    note: >-
      its criterion is derived here. As under PLST, λ and γ come from a 3×3 grid on one inner
      80/20 split, in the place of 5-fold cross-validation.
    max_rows: 20000
    grid: {alpha: [0.1, 1, 10], gamma_scale: [0.25, 1, 4]}

  cs:
    label: CS
    citation: >-
      D. Hsu, S. Kakade, J. Langford, T. Zhang. Multi-label prediction via compressed sensing. NIPS
      2009
    estimator: bimlc.CompressiveSensingClassifier
    unit_rows: true
    note: the sparsity is 1, 2 or 4 times the mean number of labels, rounded up.
    grid: {sparsity_scale: [1, 2, 4]}

  extra-trees:
    label: Extra trees
    citation: >-
      P. Geurts, D. Ernst, L. Wehenkel. Extremely randomized trees. Machine Learning, 2006
    estimator: sklearn.ensemble.ExtraTreesRegressor
    note: >-
      100 trees. On corel5k, delicious and bibtex, a split always tries the square root of the
      features, and on delicious a leaf has at least 2 rows.
    params: {n_estimators: 100, bootstrap: true, oob_score: true}
    max_rows: 50000
    grid: {max_features: [sqrt, 0.3], min_samples_leaf: [1, 3]}
    per_dataset:  # with hundreds of labels, one forest of the grid above takes minutes
      corel5k:
        grid: {max_features: [sqrt], min_samples_leaf: [1, 2, 5]}
      bibtex:
        grid: {max_features: [sqrt], min_samples_leaf: [1, 2, 5]}
      delicious:  # leaves of one row would take 4 GB
        grid: {max_features: [sqrt], min_samples_leaf: [2, 5]}

  logistic:
    label: Logistic
    estimator: bimlc.models.logistic.PenalisedInterceptLogistic
    unit_rows: true
    grid: {C: [30, 10, 100, 3, 300, 1, 1000, 0.3]}
    shortlist: [{C: 3}, {C: 10}, {C: 30}, {C: 1}]

  chain:
    label: Chain
    citation: >-
      J. Read, B. Pfahringer, G. Holmes, E. Frank. Classifier chains for multi-label classification.
      Machine Learning, 2011
    estimator: skmultilearn.problem_transform.ClassifierChain
    unit_rows: true
    note: one chain of logistic models, in the labels' order.
    params:
      classifier: {estimator: bimlc.models.logistic.PenalisedInterceptLogistic}
      require_dense: [false, true]
    grid: {classifier__C: [0.3, 3, 30]}

  label-powerset:
    label: Label powerset
    estimator: bimlc.models.multilearn.LabelPowerset
    unit_rows: true
    note: a multinomial logistic model, with scikit-learn's limit of 100 iterations.
    params:
      classifier: {estimator: bimlc.models.logistic.LogisticClassifier}
      require_dense: [false, false]
    grid: {classifier__C: [0.3, 3, 30]}

  rakel:
    label: RAkEL
    citation: >-
      G. Tsoumakas, I. Katakis, I. Vlahavas. Random k-labelsets for multilabel classification. IEEE
      TKDE, 2011
    estimator: bimlc.models.multilearn.Rakel
    unit_rows: true
    note: twice as many such models as labels, each on three labels.
    params: {classifier: {estimator: bimlc.models.logistic.LogisticClassifier}}
    grid: {classifier__C: [0.3, 3, 30]}

  ml-knn:
    label: ML-kNN
    citation: >-
      M.-L. Zhang, Z.-H. Zhou. ML-KNN: A lazy learning approach to multi-label learning. Pattern
      Recognition, 2007
    estimator: bimlc.MLkNNClassifier
    unit_rows: true
    max_rows: 100000
    grid: {n_neighbors: [20, 10, 40, 5, 80]}
    shortlist: [{n_neighbors: 20}, {n_neighbors: 80}, {n_neighbors: 40}, {n_neighbors: 160},
                {n_neighbors: 10}, {n_neighbors: 5}, {n_neighbors: 30}, {n_neighbors: 3}]

  random-forest:
    label: Random forest
    citation: >-
      L. Breiman. Random forests. Machine Learning, 2001
    estimator: sklearn.ensemble.RandomForestRegressor
    note: 100 trees, each for all labels together.
    params: {n_estimators: 100, oob_score: true}
    max_rows: 50000
    grid: {max_features: [sqrt, 0.3], min_samples_leaf: [2, 1, 5]}
    shortlist:
      - {max_features: sqrt, min_samples_leaf: 2}
      - {max_features: 0.3, min_samples_leaf: 2}
      - {max_features: sqrt, min_samples_leaf: 5}
      - {max_features: sqrt, min_samples_leaf: 1}
      - {max_features: 0.3, min_samples_leaf: 5}
      - {max_features: 0.3, min_samples_leaf: 1}
      - {max_features: sqrt, min_samples_leaf: 10}
      - {max_features: 0.6, min_samples_leaf: 3}
    per_dataset:
      delicious:  # leaves of one row would take 10 GB
        grid: {max_features: [sqrt, 0.3], min_samples_leaf: [2, 5]}
      goemotions:  # on n-grams, a large share of the features is slow and does worse
        shortlist: [{min_samples_leaf: 2}, {min_samples_leaf: 1}, {min_samples_leaf: 5},
                    {max_features: 0.03}]

  lightgbm:
    label: LightGBM
    citation: >-
      G. Ke et al. LightGBM: A highly efficient gradient boosting decision tree. NIPS 2017
    estimator: bimlc.models.boosted_trees.BoostedTreesClassifier
    grid: {learning_rate: [0.1], extra_trees: [true, false], num_leaves: [15, 63, 4],
           n_estimators: [1000], patience: [20], quick: [true]}
    shortlist:
      - {num_leaves: 15, extra_trees: true}
      - {num_leaves: 63, extra_trees: false}
      - {num_leaves: 7, extra_trees: false}
      - {num_leaves: 31, extra_trees: true, learning_rate: 0.05}
      - {num_leaves: 15, extra_trees: false, learning_rate: 0.05}
      - {num_leaves: 4, extra_trees: true}
      - {num_leaves: 31, extra_trees: false}
      - {num_leaves: 127, extra_trees: true}
    per_dataset:
      goemotions: {params: {max_bin: 7}}  # on n-grams, as good as 63 bins in half the time

  chain-ensemble:
    label: Chain ensemble
    citation: >-
      J. Read, B. Pfahringer, G. Holmes, E. Frank. Classifier chains for multi-label classification.
      Machine Learning, 2011
    estimator: bimlc.models.chains.ChainEnsembleClassifier
    unit_rows: true
    note: >-
      ten chains of logistic models, each on all rows, which pass on probabilities. The chains'
      probabilities are averaged.
    grid: {link_scale: [0.2], C: [3, 10, 30, 1, 100, 0.3, 300, 1000], bootstrap: [false],
           soft: [true]}

  lift:
    label: LIFT
    citation: >-
      M.-L. Zhang, L. Wu. LIFT: Multi-label learning with label-specific features. IEEE TPAMI, 2015
    estimator: bimlc.models.lift.LIFTClassifier
    unit_rows: true
    note: logistic models in the place of linear SVMs, and at most 200 clusters on a side.
    grid: {ratio: [0.3, 0.1], C: [30, 3, 300], quick: [true]}
    shortlist: [{ratio: 0.3, C: 30}, {ratio: 0.3, C: 10}, {ratio: 0.1, C: 30}, {ratio: 0.3, C: 3},
                {ratio: 0.3, C: 300}, {ratio: 0.1, C: 3}, {ratio: 0.5, C: 30}, {ratio: 0.1, C: 300}]

  network:
    label: Neural network
    citation: >-
      J. Nam, J. Kim, E. Loza Mencía, I. Gurevych, J. Fürnkranz. Large-scale multi-label text
      classification: revisiting neural networks. ECML PKDD 2014
    estimator: bimlc.models.network.NetworkClassifier
    unit_rows: true
    grid: {dropout: [0.5, 0.8], learning_rate: [0.03, 0.1, 0.01]}
    shortlist:
      - {dropout: 0.5, learning_rate: 0.03}
      - {dropout: 0.5, learning_rate: 0.01}
      - {dropout: 0.8, learning_rate: 0.1}
      - {dropout: 0.8, learning_rate: 0.03}
      - {dropout: 0.5, learning_rate: 0.1}
      - {dropout: 0.8, learning_rate: 0.01}
      - {dropout: 0.9, learning_rate: 0.1}
      - {dropout: 0.2, learning_rate: 0.01}

  frequency:
    label: Label frequency
    estimator: bimlc.FrequencyClassifier
    note: it ignores the features.

  default:  # of `bimlc fit`. Many are over 2,000 labels, or so many that they are kept sparse.
    label: Default
    by_labels: {few: bidirectional-plus, many: rerank}

  rerank:
    label: Retrieve and rerank
    estimator: bimlc.RerankClassifier
    unit_rows: true
    text: words-and-names
    shaped_by: [tib-sid]

  neighbours:
    label: Nearest neighbours
    estimator: bimlc.NeighboursClassifier
    unit_rows: true
    text: all-words
    grid: {n_neighbors: [40, 120], power: [3, 1.5]}

  truncated-plst:
    label: Truncated PLST
    citation: >-
      F. Tai, H.-T. Lin. Multilabel classification with principal label space transformation. Neural
      Computation, 2012
    estimator: bimlc.TruncatedPLSTClassifier
    unit_rows: true
    text: all-words
    note: >-
      at most 500 codes, and one penalty on all but small data, so that 100,000 texts take minutes.
      With tens of thousands of labels, more codes would score higher, at a cost in proportion.
    at_most: {n_components: labels}
    grid: {n_components: [500], alpha: [2]}
    per_dataset:
      bibtex:
        grid: {n_components: [500, 100], alpha: [1, 3, 0.3, 10]}
      delicious:
        grid: {n_components: [500, 100], alpha: [1, 3, 0.3, 10]}

  omikuji:
    label: Omikuji
    citation: >-
      Y. Prabhu, A. Kag, S. Harsola, R. Agrawal, M. Varma. Parabel: Partitioned label trees for
      extreme classification with application to dynamic search advertising. WWW 2018
    estimator: bimlc.models.parabel.OmikujiClassifier
    optional_package: omikuji
    can_be_saved: false
    unit_rows: true
    text: all-words
    note: Parabel at Omikuji's defaults. It takes no seed, so each run scores a little differently.

  faie:
    label: FaIE
    citation: >-
      Z. Lin, G. Ding, M. Hu, J. Wang. Multi-label classification via feature-aware implicit label
      space encoding. ICML 2014
    estimator: bimlc.FaIEClassifier
    unit_rows: true
    note: ridge regression in the place of least squares.
    grid: {n_components: [1.0, 0.5], predictability: [10, 1000], alpha: [1, 3, 0.3, 10, 0.1, 30]}

  leml:
    label: LEML
    citation: >-
      H.-F. Yu, P. Jain, P. Kar, I. Dhillon. Large-scale multi-label learning with missing labels.
      ICML 2014
    estimator: bimlc.LEMLClassifier
    unit_rows: true
    note: the squared loss, and a rank of at most 200.
    at_most: {n_components: labels}
    grid: {n_components: [200, 20], alpha: [3, 6, 1.5, 12, 0.7, 25, 0.3, 0.1]}

  llsf:
    label: LLSF
    citation: >-
      J. Huang, G. Li, Q. Huang, X. Wu. Learning label specific features for multi-label
      classification. ICDM 2015
    estimator: bimlc.LLSFClassifier
    unit_rows: true
    note: the labels' distances are shifted, so that the objective has a minimum.
    grid: {beta: [0.1, 0.3, 0.03, 1, 0.01], alpha: [0.3, 1, 0.1, 3, 10, 0.03, 30]}

  glocal:
    label: GLOCAL
    citation: >-
      Y. Zhu, J. Kwok, Z.-H. Zhou. Multi-label learning with global and local label correlation.
      IEEE TKDE, 2018
    estimator: bimlc.GLOCALClassifier
    unit_rows: true
    note: four groups of rows, 15 rounds, and a rank of at most 200.
    at_most: {n_components: labels}
    grid: {n_components: [200, 20], global_weight: [0.001, 0.00001],
           alpha: [1, 3, 0.3, 0.1, 10, 0.03, 30]}

  camel:
    label: CAMEL
    citation: >-
      L. Feng, B. An, S. He. Collaboration based multi-label learning. AAAI 2019
    estimator: bimlc.CAMELClassifier
    unit_rows: true
    note: above 4000 training rows, its kernel is approximated.
    grid: {collaboration: [0.2, 0.4, 0, 0.7], alpha: [0.1, 0.3, 0.03, 1, 0.01, 3, 0.003]}

  blend:
    label: Blend
    note: >-
      the mean of the calibrated scores of the three baselines that are best on a fold's validation
      rows. Its time leaves out theirs.
    n_best: 3
    members: [random-forest, lightgbm, chain-ensemble, lift, network, br, logistic, ml-knn,
              kernel-ridge, cplst, bidirectional, faie, leml, llsf, glocal, camel]
