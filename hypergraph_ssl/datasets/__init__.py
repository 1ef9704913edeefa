"""Example data: generated, classic, and downloaded."""

from hypergraph_ssl.datasets.classic import karate_club, les_miserables, southern_women
from hypergraph_ssl.datasets.cora import cora_coauthorship, cora_cocitation
from hypergraph_ssl.datasets.dataset import Dataset
from hypergraph_ssl.datasets.generated import bibliography
from hypergraph_ssl.datasets.xgi_collection import xgi_data, xgi_data_names

__all__ = [
    "Dataset",
    "bibliography",
    "cora_coauthorship",
    "cora_cocitation",
    "karate_club",
    "les_miserables",
    "southern_women",
    "xgi_data",
    "xgi_data_names",
]
