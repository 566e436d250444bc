"""From public files, or a user's own, to folds. A key is a digest of what a file is made from."""

DOWNLOADED = "data/raw/{dataset}/download.done"
PREPARED = "data/prepared/{dataset}-{key}.npz"
FOLDS = "results/splits/{dataset}-{key}.npz"
BEFORE_ANY_FIT = 1000  # so that a fault in the data shows at once


rule download:
    """Fetch a catalogue set's files, and check them. Local, since a node may have no network."""
    input:
        inputs_of(DOWNLOADED),
    output:
        touch(DOWNLOADED),
    localrule: True
    priority: BEFORE_ANY_FIT
    shell:
        "{CALL} bimlc.studies.stages.data:download {output}"


rule prepare:
    """Read a data set, and compute the features that need no training rows."""
    input:
        inputs_of(PREPARED),
    output:
        PREPARED,
    priority: BEFORE_ANY_FIT
    resources:
        mem_mb=doubling(PREPARED, "megabytes"),
        runtime=doubling(PREPARED, "minutes"),
    shell:
        "{CALL} bimlc.studies.stages.data:prepare {output}"


rule split:
    """Make a data set's folds, each with its inner split."""
    input:
        inputs_of(FOLDS),
    output:
        FOLDS,
    localrule: True
    priority: BEFORE_ANY_FIT
    shell:
        "{CALL} bimlc.studies.stages.data:split {output}"
