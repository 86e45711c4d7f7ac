"""Our first choice for each kind of data, with its defaults, beside the field's usual tool."""
