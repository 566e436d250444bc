"""ARFF, with MEKA's label count and MULAN's XML list of labels."""
