datasets:
  songs: {path: songs.csv, labels: [rock, jazz, folk]}
studies:
  small:
    datasets: [songs]
    methods: [cplst, logistic]
    metrics: [hamming_loss, macro_f1, micro_f1, ranking_loss]
    protocol: {n_splits: 2, splits_per_job: {songs: 2}, tune_thresholds: true}
    sweeps:
      - {methods: [cplst], settings: {n_components: [1, 2]}, splits_per_job: 1}
      - {methods: [ml-knn], unit_rows: true}
