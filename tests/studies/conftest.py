collect_ignore = ["claims"]  # they are cells, and no modules
