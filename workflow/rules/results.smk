"""From predictions to a report. With `update`, the last outputs stay until the next are done."""

SCORES = "results/{study}/scores.csv"
REPORT = "results/{study}/report.html"


rule score:
    """Compute a study's metrics from the stored predictions."""
    input:
        inputs_of(SCORES),
    output:
        scores=update(SCORES),
        fits=update("results/{study}/fits.csv"),
        about=update("results/{study}/study.json"),
    localrule: True
    shell:
        "{CALL} bimlc.studies.stages.scoring:score {output.scores}"


rule render:
    """Write a study's tables, figures and pages."""
    input:
        inputs_of(REPORT),
    output:
        page=report(update(REPORT), caption="../report/page.rst", category="{study}"),
        leaderboard=update("results/{study}/leaderboard.html"),
        summary=update("results/{study}/summary.txt"),
        tables=report(
            update(directory("results/{study}/tables")),
            patterns=["{name}.csv"],
            caption="../report/table.rst",
            category="{study}",
            subcategory="Tables",
        ),
        figures=report(
            update(directory("results/{study}/figures")),
            patterns=["{name}.png"],
            caption="../report/figure.rst",
            category="{study}",
            subcategory="Figures",
        ),
    localrule: True
    shell:
        "{CALL} bimlc.reporting.summary:render {output.page}"
