"""One page that shows a labelling or a clustering, and works offline.

`grouping` and `records` read the arguments. `embedding` and `tsne` place the nodes, `figures` draws
with Bokeh, and `tables` lists classes and rows. `page` puts them into the template in ``assets``.
"""
