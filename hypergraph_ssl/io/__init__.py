"""Hypergraphs to and from files (`formats`), other libraries (`adapters`) and tables (`tables`)."""
