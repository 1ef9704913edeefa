from .charts import accuracy as accuracy
from .charts import degree_distribution as degree_distribution
from .charts import size_distribution as size_distribution
from .drawings import bipartite as bipartite
from .drawings import hypergraph as hypergraph
from .placement import layout as layout
from .report.page import Report as Report
from .upset import incidence as incidence
