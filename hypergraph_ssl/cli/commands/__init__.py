"""One module for each command."""

from hypergraph_ssl.cli.commands import cluster, convert, demo, evaluate, info, label, plot, suggest

# The help lists them in this order.
COMMANDS = [
    label.label,
    demo.demo,
    evaluate.evaluate,
    suggest.suggest,
    cluster.cluster,
    info.info,
    convert.convert,
    plot.plot,
]
