import subprocess

REQUESTED = {}


def requested_plans():
    return REQUESTED.values()


def inputs_of(plan):
    def inputs(wildcards):
        # Snakemake calls this only for the studies that the targets need.
        REQUESTED[plan.name] = plan
        return [ancient(path) for path in plan.inputs]

    return inputs


def summarise_what_finished():
    """After a failure, write the reports all the same, with the holes marked."""
    for plan in requested_plans():
        if not Path(plan.stamp).exists():
            subprocess.run([PYTHON, SCRIPTS / "summarise.py", plan.path], check=False)


for plan in PLANS.values():
    folder = f"results/{plan.name}"

    rule:
        name:
            plan.name
        input:
            inputs_of(plan),
        output:
            stamp=touch(plan.stamp),
            scores=f"{folder}/scores.csv",
            summary=f"{folder}/{layout.SUMMARY}",
            page=report(f"{folder}/report.html", caption="../report/page.rst", category=plan.name),
            tables=report(
                directory(f"{folder}/tables"),
                patterns=["{name}.csv"],
                caption="../report/table.rst",
                category=plan.name,
                subcategory="Tables",
            ),
            figures=report(
                directory(f"{folder}/figures"),
                patterns=["{name}.png"],
                caption="../report/figure.rst",
                category=plan.name,
                subcategory="Figures",
            ),
        log:
            f"results/logs/studies/{plan.name}.log",
        params:
            plan=plan.path,
        localrule: True
        shell:
            "{PYTHON:q} {SCRIPTS:q}/summarise.py {params.plan:q} 2>&1 | tee {log:q}"
