li-guo-2014:
  function: bimlc.papers.li_guo_2014.replication.report
li-guo-2014-sensitivity:
  function: bimlc.papers.li_guo_2014.sensitivity.report
li-guo-2014-extended:
  function: bimlc.papers.li_guo_2014.extension.report
  shows_tuned: true
