from .generators import chung_lu as chung_lu
from .generators import configuration_model as configuration_model
from .generators import planted_partition as planted_partition
from .generators import random_hypergraph as random_hypergraph
