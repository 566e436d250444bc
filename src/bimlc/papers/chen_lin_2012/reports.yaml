chen-lin-2012:
  function: bimlc.papers.chen_lin_2012.replication.report
