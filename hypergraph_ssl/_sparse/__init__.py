"""The CSR container and its products, in numpy and in compiled form."""
